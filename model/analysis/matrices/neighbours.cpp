#include "model/analysis/matrices/neighbours.h"

#include "model/data/notation.h"
#include "model/data/text.h"
#include <cmath>
#include <mutex>

namespace tensorscope {
namespace {

bool isNearer(const Neighbour& a, const Neighbour& b)
{
    return a.cosine == b.cosine ? a.row < b.row : a.cosine > b.cosine;
}

void keepNearest(std::vector<Neighbour>& neighbours, std::uint64_t count)
{
    if (neighbours.size() <= count)
        return;
    std::ranges::nth_element(neighbours, neighbours.begin() + static_cast<std::ptrdiff_t>(count), isNearer);
    neighbours.resize(count);
}

std::vector<double> directionOfRow(const TensorSet& tensors, TensorId id, const MatrixForm& form, std::uint64_t row,
                                   Progress& progress)
{
    const TensorInfo& tensor = tensors.tensor(id);
    if (row >= static_cast<std::uint64_t>(form.size.rows))
        throw Error("{} has {}, so there is no row {}.", tensor.label(), counted(form.size.rows, "row"), row);
    if (const std::optional<Problem> problem = tensors.evidentProblem(id))
        throw Error("{}", problem->text());
    const Shape start = unravel(row * form.size.columns, tensor.shape);
    Box box = wholeBox(tensor.shape);
    for (std::size_t axis = 0; axis < form.split; ++axis)
        box[axis] = {start[axis], 1};
    std::vector<double> direction(form.size.columns);
    convertNumbers(tensors.read(id, box, progress).values, direction.data());
    double length = 0;
    for (const double item : direction)
        length = std::hypot(length, item);
    if (length == 0 || !std::isfinite(length))
        throw Error("Row {} of {} is {}, so it has no neighbours.", row, tensor.label(),
                    length == 0 ? "all zeros" : "not finite");
    for (double& item : direction)
        item /= length;
    return direction;
}

template <typename T>
double cosineTo(const std::vector<double>& direction, std::span<const T> line)
{
    double product = 0;
    double squares = 0;
#pragma omp simd reduction(+ : product, squares)
    for (std::size_t i = 0; i < line.size(); ++i) {
        const double item = line[i];
        product += item * direction[i];
        squares += item * item;
    }
    return product / std::sqrt(squares);
}

} // namespace

std::vector<Neighbour> nearestRows(const TensorSet& tensors, TensorId id, std::uint64_t row, std::uint64_t count,
                                   Progress& progress)
{
    const MatrixForm form = requireMatrixForm(tensors.info(), id);
    const std::vector<double> direction = directionOfRow(tensors, id, form, row, progress);
    std::vector<Neighbour> nearest;
    std::mutex mutex;
    progress.begin(tensors.tensor(id).bytes);
    forEachRowBlock(tensors, id, form, progress, [&](const RowBlock& block) {
        std::vector<Neighbour> found;
        block.visit([&](auto items) {
            for (std::int64_t i = 0; i < block.count; ++i) {
                const double cosine = cosineTo(direction, items.subspan(i * direction.size(), direction.size()));
                if (std::isfinite(cosine) && std::cmp_not_equal(block.first + i, row))
                    found.push_back({block.first + i, std::clamp(cosine, -1.0, 1.0)});
            }
        });
        keepNearest(found, count);
        const std::scoped_lock lock(mutex);
        nearest.insert(nearest.end(), found.begin(), found.end());
        if (nearest.size() / 2 > count)
            keepNearest(nearest, count);
    });
    keepNearest(nearest, count);
    std::ranges::sort(nearest, isNearer);
    return nearest;
}

Json neighboursJson(const std::vector<Neighbour>& neighbours, const IdNames* names)
{
    Json list = Json::array();
    for (const auto& [row, cosine] : neighbours) {
        list.push_back({{"row", row}, {"cosine", cosine}});
        if (const std::string* name = names ? names->find(row) : nullptr)
            list.back()["token"] = nameText(*name);
    }
    return {{"neighbours", std::move(list)}};
}

} // namespace tensorscope
