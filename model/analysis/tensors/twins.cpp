#include "model/analysis/tensors/twins.h"

#include "model/data/numbers.h"
#include <absl/strings/str_split.h>
#include <numeric>
#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

/// The first few values along each axis. Any transposition takes that corner of a tensor to the same corner.
struct Corner {
    TensorId id = 0;
    std::vector<std::size_t> axes; ///< Those longer than 1.
    Shape sizes;                   ///< Of those.
    Array values;                  ///< As float32, with just those axes. Empty if they cannot be read.
    std::set<std::string> words;
};

Corner cornerOf(const TensorSet& tensors, TensorId id, const Progress& progress)
{
    const TensorInfo& tensor = tensors.tensor(id);
    Corner corner{.id = id, .words = wordsOf(tensor)};
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        if (tensor.shape[axis] != 1) {
            corner.axes.push_back(axis);
            corner.sizes.push_back(tensor.shape[axis]);
        }
    }
    constexpr std::array<std::int64_t, 6> sides = {1, 256, 16, 8, 5, 4};
    const bool isWeight = isFloat(tensor.dtype) && tensor.role == Role::Weight && tensor.items() > 0;
    if (!isWeight || corner.axes.size() >= sides.size())
        return corner;
    Box box = wholeBox(tensor.shape);
    Shape shape;
    for (const std::size_t axis : corner.axes)
        shape.push_back(box[axis].count = std::min(box[axis].count, sides.at(corner.axes.size())));
    try {
        std::uint64_t overflows = 0;
        corner.values = convertArray(tensors.read(id, box, progress), DType::Float32, overflows);
        corner.values.layout.shape = shape;
    } catch (const Damage&) {
        corner.values = {};
    }
    return corner;
}

/// |A - B| / |A|, if the two are too alike for chance.
std::optional<double> distanceIfAlike(std::span<const float> a, std::span<const float> b)
{
    const auto count = static_cast<double>(a.size());
    const double meanOfA = std::accumulate(a.begin(), a.end(), 0.0) / count;
    const double meanOfB = std::accumulate(b.begin(), b.end(), 0.0) / count;
    double apart = 0;
    double ofA = 0;
    double ofB = 0;
    double together = 0;
#pragma omp simd reduction(+ : apart, ofA, ofB, together)
    for (std::size_t i = 0; i < a.size(); ++i) {
        apart += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
        ofA += (a[i] - meanOfA) * (a[i] - meanOfA);
        ofB += (b[i] - meanOfB) * (b[i] - meanOfB);
        together += (a[i] - meanOfA) * (b[i] - meanOfB);
    }
    const double distance = apart == 0 ? 0 : std::sqrt(apart / (ofA + count * meanOfA * meanOfA));
    constexpr double ofRounding = 0.004; // To bfloat16.
    // Folding a normalisation into a kernel scales its channels, and leaves only the correlation. A few values can
    // have that by chance.
    const bool moveTogether = together > 0.8 * std::sqrt(ofA * ofB) && (a.size() >= 64 || distance <= 0.05);
    return distance <= ofRounding || moveTogether ? std::optional(distance) : std::nullopt;
}

struct Candidate {
    double distance;
    std::ptrdiff_t unsharedWords;
    bool isTransposed;
    const Corner* ofA;
    const Corner* ofB;
    std::vector<std::size_t> order; ///< Of B's axes.
};

/// Adds the tensors of A that one of B is like, in any order of its axes.
void addCandidates(const Corner& ofB, std::span<const Corner* const> ofA, std::vector<Candidate>& candidates)
{
    std::vector<std::size_t> order(ofB.axes.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    do {
        Shape sizes;
        for (const std::size_t axis : order)
            sizes.push_back(ofB.sizes[axis]);
        const Array turned = transposeArray(ofB.values, order);
        for (const Corner* own : ofA) {
            const auto distance = own->sizes == sizes
                                      ? distanceIfAlike(own->values.values.as<float>(), turned.values.as<float>())
                                      : std::nullopt;
            if (!distance)
                continue;
            const auto shared =
                std::ranges::count_if(own->words, [&ofB](const std::string& word) { return ofB.words.contains(word); });
            candidates.push_back({*distance, -shared, !std::ranges::is_sorted(order), own, &ofB, order});
        }
    } while (std::ranges::next_permutation(order).found);
}

Twin twinOf(const Candidate& pair, const TensorSet& a, const TensorSet& b)
{
    Twin twin{pair.ofA->id, Derivation::whole(b, pair.ofB->id)};
    twin.ofB.axes.assign(a.tensor(twin.inA).shape.size(), Derivation::newAxis);
    for (std::size_t i = 0; i < pair.order.size(); ++i)
        twin.ofB.axes[pair.ofA->axes[i]] = pair.ofB->axes[pair.order[i]];
    // Axes of size 1 take the places that are left.
    const Shape& shape = b.tensor(pair.ofB->id).shape;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const auto place = std::ranges::find(twin.ofB.axes, Derivation::newAxis);
        if (shape[axis] == 1 && place != twin.ofB.axes.end())
            *place = axis;
    }
    return twin;
}

std::vector<Corner> cornersOf(const TensorSet& tensors, std::span<const TensorId> ids, const Progress& progress)
{
    std::vector<Corner> corners(ids.size());
    tbb::parallel_for(std::size_t{0}, ids.size(),
                      [&](std::size_t i) { corners[i] = cornerOf(tensors, ids[i], progress); });
    std::erase_if(corners, [](const Corner& corner) { return corner.values.values.size == 0; });
    return corners;
}

Shape sortedSizes(const Corner& corner)
{
    Shape sizes = corner.sizes;
    std::ranges::sort(sizes);
    return sizes;
}

} // namespace

std::vector<Twin> findTwins(const TensorSet& a, std::span<const TensorId> idsOfA, const TensorSet& b,
                            std::span<const TensorId> idsOfB, const Progress& progress)
{
    constexpr std::size_t largestGroup = 2000;
    if (idsOfA.empty() || idsOfB.empty())
        return {};
    const std::vector<Corner> ofA = cornersOf(a, idsOfA, progress);
    const std::vector<Corner> ofB = cornersOf(b, idsOfB, progress);
    std::map<Shape, std::vector<const Corner*>> bySizes;
    for (const Corner& corner : ofA)
        bySizes[sortedSizes(corner)].push_back(&corner);
    std::vector<Candidate> candidates;
    for (const Corner& corner : ofB) {
        progress.throwIfCancelled();
        if (const std::vector<const Corner*>& group = bySizes[sortedSizes(corner)]; group.size() <= largestGroup)
            addCandidates(corner, group, candidates);
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& pair) {
        return std::tuple(pair.distance, pair.unsharedWords, pair.isTransposed);
    });
    std::set<const Corner*> paired;
    std::vector<Twin> twins;
    for (const Candidate& pair : candidates) {
        if (paired.contains(pair.ofA) || paired.contains(pair.ofB))
            continue;
        paired.insert({pair.ofA, pair.ofB});
        twins.push_back(twinOf(pair, a, b));
    }
    return twins;
}

std::set<std::string> wordsOf(const TensorInfo& tensor)
{
    return absl::StrSplit(tensor.label(), absl::ByAnyChar("/._-;:"), absl::SkipEmpty());
}

} // namespace tensorscope
