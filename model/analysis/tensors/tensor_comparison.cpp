#include "model/analysis/tensors/tensor_comparison.h"

#include "model/analysis/tensors/distance_sums.h"
#include "model/analysis/tensors/likely_renames.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <mutex>

namespace tensorscope {
namespace {

bool haveSameOpaqueBytes(const TensorSet& a, TensorId inA, const TensorSet& b, TensorId inB, const Progress& progress)
{
    const std::optional<OpaqueBytes> ofA = a.opaqueBytes(inA, progress);
    const std::optional<OpaqueBytes> ofB = b.opaqueBytes(inB, progress);
    return ofA && ofB && ofA->bytes.view() == ofB->bytes.view();
}

/// Other shapes and missing tensors have no figure, and go after all that changed by some amount.
auto sizeOfChange(const TensorChange& change)
{
    const double relative = change.distance ? change.distance->relative : 0;
    return std::tuple(std::isnan(relative), std::isnan(relative) ? 0 : relative, change.status != Change::Same);
}

/// What two tensors must agree in to be a pair, surest first. Empty where a tensor has no such name.
constexpr std::array<std::string_view (*)(const TensorInfo&), 3> pairingNames = {
    [](const TensorInfo& tensor) -> std::string_view { return tensor.label(); },
    [](const TensorInfo& tensor) -> std::string_view { return tensor.placeInModel; },
    [](const TensorInfo& tensor) -> std::string_view { return tensor.name; },
};

/// Freezing a layer renumbers the keys of those after it. A key says which tensor it is only where nothing else does.
bool mayPair(const TensorInfo& a, const TensorInfo& b)
{
    return a.label() == b.label() || a.placeInModel == b.placeInModel || a.readableName.empty() ||
           b.readableName.empty();
}

std::vector<TensorChange> pairUp(const TensorSetInfo& a, const TensorSetInfo& b)
{
    std::vector<TensorChange> pairs;
    for (TensorId id = 0; id < a.tensors.size(); ++id)
        pairs.push_back(
            {.name = a.tensors[id].name, .label = a.tensors[id].label(), .status = Change::OnlyInA, .inA = id});
    std::vector<bool> isPaired(b.tensors.size());
    for (const auto nameOf : pairingNames) {
        absl::flat_hash_map<std::string_view, TensorId> unpaired;
        for (TensorId id = 0; id < b.tensors.size(); ++id) {
            if (!isPaired[id] && !nameOf(b.tensors[id]).empty())
                unpaired.emplace(nameOf(b.tensors[id]), id);
        }
        for (TensorId id = 0; id < a.tensors.size(); ++id) {
            const auto found = unpaired.find(nameOf(a.tensors[id]));
            if (pairs[id].inB || found == unpaired.end() || !mayPair(a.tensors[id], b.tensors[found->second]))
                continue;
            pairs[id].inB = found->second;
            isPaired[found->second] = true;
            unpaired.erase(found);
        }
    }
    for (TensorId id = 0; id < b.tensors.size(); ++id) {
        if (!isPaired[id])
            pairs.push_back(
                {.name = b.tensors[id].name, .label = b.tensors[id].label(), .status = Change::OnlyInB, .inB = id});
    }
    // A weight counts once.
    std::erase_if(pairs, [&](const TensorChange& pair) {
        return (pair.inA && a.tensors[*pair.inA].role == Role::Copy) ||
               (pair.inB && b.tensors[*pair.inB].role == Role::Copy);
    });
    return pairs;
}

} // namespace

std::string TensorChange::note(const TensorSet& a, const TensorSet& b) const
{
    if (!inA || !inB)
        return !likelyRename ? ""
                             : fmt::format("may be {}{}", b.tensor(*likelyRename).label(),
                                           likelyTransposed ? ", transposed" : "");
    if (status == Change::OtherShape)
        return fmt::format("{} → {}", shapeText(a.tensor(*inA).shape), shapeText(b.tensor(*inB).shape));
    return status == Change::OtherDType
               ? fmt::format("{} → {}", dtypeName(a.tensor(*inA).dtype), dtypeName(b.tensor(*inB).dtype))
               : "";
}

std::string TensorComparison::verdict() const
{
    const auto same = static_cast<std::size_t>(std::ranges::count(tensors, Change::Same, &TensorChange::status));
    return fmt::format("{} of {} the same, bit for bit.", grouped(same),
                       counted(tensors.size(), "tensor") + (same == 1 ? " is" : " are"));
}

std::optional<TensorChange> compareTensor(const TensorSet& a, TensorId inA, const TensorSet& b, TensorId inB,
                                          Progress& progress, std::vector<Problem>& problems)
{
    const TensorInfo& ofA = a.tensor(inA);
    const TensorInfo& ofB = b.tensor(inB);
    TensorChange change{.name = ofA.name,
                        .label = ofA.label(),
                        .status = ofA.shape != ofB.shape ? Change::OtherShape : Change::OtherDType,
                        .inA = inA,
                        .inB = inB};
    for (const std::optional<Problem>& problem : {a.evidentProblem(inA), b.evidentProblem(inB)}) {
        if (problem) {
            problems.push_back(*problem);
            return std::nullopt;
        }
    }
    const auto isComplex = [](DType dtype) { return kindOf(dtype) == Kind::Complex; };
    if (ofA.shape != ofB.shape || isNumeric(ofA.dtype) != isNumeric(ofB.dtype) ||
        isComplex(ofA.dtype) != isComplex(ofB.dtype))
        return change;

    // Half the usual size, since two chunks have to share the cache.
    const std::uint64_t chunkItems =
        std::max(a.chunkBytes(inA), b.chunkBytes(inB)) / 2 / std::max(widthOf(ofA.dtype), widthOf(ofB.dtype));
    TensorPass passA(a, inA, progress, chunkItems);
    TensorPass passB(b, inB, progress, chunkItems);
    const bool areReadable = passA.chunkCount() == passB.chunkCount();
    DistanceSums sums;
    std::mutex mutex;
    tbb::parallel_for(std::uint64_t{0}, areReadable ? passA.chunkCount() : 0, [&](std::uint64_t chunk) {
        DistanceSums part;
        part.add(passA.read(chunk).values, passB.read(chunk).values);
        const std::scoped_lock lock(mutex);
        sums.merge(part);
    });
    const std::size_t before = problems.size();
    for (TensorPass* pass : {&passA, &passB}) {
        if (const std::optional<Problem> problem = pass->finish())
            problems.push_back(*problem);
    }
    if (problems.size() > before)
        return std::nullopt;
    const bool differs =
        kindOf(ofA.dtype) == Kind::Opaque ? !haveSameOpaqueBytes(a, inA, b, inB, progress) : sums.differs();
    if (ofA.dtype == ofB.dtype)
        change.status = differs ? Change::Changed : Change::Same;
    if (isNumeric(ofA.dtype))
        change.distance = sums.distance();
    return change;
}

TensorComparison compareTensors(const TensorSet& a, const TensorSet& b, Progress& progress)
{
    std::vector<TensorChange> pairs = pairUp(a.info(), b.info());
    std::vector<std::vector<Problem>> problems(pairs.size());
    std::vector<std::size_t> positions;
    std::vector<TensorId> paired;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (pairs[i].inA && pairs[i].inB) {
            positions.push_back(i);
            paired.push_back(*pairs[i].inA);
        }
    }
    const auto compare = [&](std::size_t i) {
        TensorChange& pair = pairs[positions[i]];
        pair = compareTensor(a, paired[i], b, pair.inB.value_or(0), progress, problems[positions[i]]).value_or(pair);
    };
    forEachTensor(a, paired, progress, compare, 2);

    TensorComparison comparison{.problems = a.info().problems};
    std::ranges::copy(b.info().problems, std::back_inserter(comparison.problems));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (problems[i].empty())
            comparison.tensors.push_back(std::move(pairs[i]));
        std::ranges::move(problems[i], std::back_inserter(comparison.problems));
    }
    dropRepeats(comparison.problems);
    suggestRenames(a, b, comparison.tensors, progress);
    std::ranges::stable_sort(comparison.tensors, std::greater(), sizeOfChange);
    return comparison;
}

} // namespace tensorscope
