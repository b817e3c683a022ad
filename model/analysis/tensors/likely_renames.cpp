#include "model/analysis/tensors/likely_renames.h"

#include "model/analysis/tensors/twins.h"

#include <map>
#include <set>

namespace tensorscope {
namespace {

struct Unpaired {
    TensorChange* change;
    Shape shape;
    std::set<std::string> words;
    /// The first and the last item, which stay so under any transposition.
    std::optional<std::pair<Number, Number>> corners;
};

Unpaired describeUnpaired(const TensorSet& tensors, TensorId id, TensorChange& change, const Progress& progress)
{
    const TensorInfo& tensor = tensors.tensor(id);
    Unpaired unpaired{&change, tensor.shape, wordsOf(tensor)};
    if (!isNumeric(tensor.dtype) || tensor.items() == 0)
        return unpaired;
    const auto itemAt = [&](std::uint64_t flat) {
        Box box;
        for (const std::int64_t position : unravel(flat, tensor.shape))
            box.push_back({position, 1});
        return numberAt(tensors.read(id, box, progress).values, 0);
    };
    try {
        unpaired.corners.emplace(itemAt(0), itemAt(tensor.items() - 1));
    } catch (const Damage&) {
        unpaired.corners.reset();
    }
    return unpaired;
}

std::size_t likenessOf(const Unpaired& a, const Unpaired& b)
{
    const auto shared = std::ranges::count_if(a.words, [&](const std::string& word) { return b.words.contains(word); });
    return (a.corners && a.corners == b.corners ? 1000 : 0) + 2 * shared + (a.shape == b.shape ? 2 : 1);
}

} // namespace

void suggestRenames(const TensorSet& a, const TensorSet& b, std::vector<TensorChange>& changes,
                    const Progress& progress)
{
    constexpr std::size_t largestGroup = 2000;
    std::map<Shape, std::pair<std::vector<Unpaired>, std::vector<Unpaired>>> groups;
    if (std::ranges::count(changes, Change::OnlyInA, &TensorChange::status) == 0 ||
        std::ranges::count(changes, Change::OnlyInB, &TensorChange::status) == 0)
        return;
    for (TensorChange& change : changes) {
        progress.throwIfCancelled();
        if (change.inA.has_value() == change.inB.has_value())
            continue;
        Unpaired unpaired =
            describeUnpaired(change.inA ? a : b, change.inA.value_or(change.inB.value_or(0)), change, progress);
        Shape sizes = unpaired.shape;
        std::ranges::sort(sizes);
        (change.inA ? groups[sizes].first : groups[sizes].second).push_back(std::move(unpaired));
    }
    for (const auto& [sizes, group] : groups) {
        const auto& [ofA, ofB] = group;
        if (ofA.size() > largestGroup || ofB.size() > largestGroup)
            continue;
        for (const Unpaired& own : ofA) {
            progress.throwIfCancelled();
            std::size_t best = 0;
            for (const Unpaired& other : ofB) {
                const std::size_t likeness = likenessOf(own, other);
                if (likeness >= best) {
                    own.change->likelyRename = likeness > best ? other.change->inB : std::nullopt;
                    own.change->likelyTransposed = own.shape != other.shape;
                    best = likeness;
                }
            }
        }
    }
    if (a.info().format == b.info().format)
        return;
    // Values have had their say, and one tensor that several are said to be is no hint.
    std::map<std::optional<TensorId>, int> claims;
    for (const TensorChange& change : changes)
        ++claims[change.likelyRename];
    for (TensorChange& change : changes) {
        if (claims[change.likelyRename] > 1)
            change.likelyRename.reset();
    }
}

} // namespace tensorscope
