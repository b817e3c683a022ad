#include "model/analysis/matrices/neighbours.h"

#include "model/analysis/matrices/matrix_form.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

Array readRow(const TensorSet& tensors, TensorId id, const MatrixForm& form, std::uint64_t row, Progress& progress)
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
    return tensors.read(id, box, progress);
}

} // namespace

std::vector<Neighbour> nearestRows(const TensorSet& tensors, TensorId id, std::uint64_t row, std::uint64_t count,
                                   Progress& progress)
{
    const MatrixForm form = requireMatrixForm(tensors.info(), id);
    NearestSearch search(readRow(tensors, id, form, row, progress).values,
                         fmt::format("Row {} of {}", row, tensors.tensor(id).label()), count);
    progress.begin(tensors.tensor(id).bytes);
    forEachRowBlock(tensors, id, form, progress, [&](const RowBlock& block) {
        std::vector<Neighbour> found;
        block.visit([&](auto items) {
            for (std::int64_t i = 0; i < block.count; ++i) {
                if (std::cmp_not_equal(block.first + i, row))
                    found.push_back(
                        {block.first + i, search.cosineTo(items.subspan(i * search.length(), search.length()))});
            }
        });
        search.add(std::move(found));
    });
    return search.take();
}

} // namespace tensorscope
