#include "model/analysis/tensors/tensor_comparison.h"

#include "model/analysis/tensors/distance_sums.h"
#include "model/analysis/tensors/likely_renames.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include <absl/container/flat_hash_map.h>

#include "model/analysis/tensors/purpose.h"
#include "model/analysis/tensors/twins.h"
#include "model/data/in_turn.h"
#include <cmath>
#include <mutex>
#include <re2/re2.h>

namespace tensorscope {
namespace {

bool haveSameOpaqueBytes(const TensorSet& a, TensorId inA, const TensorSet& b, TensorId inB, const Progress& progress)
{
    const std::optional<OpaqueBytes> ofA = a.opaqueBytes(inA, progress);
    const std::optional<OpaqueBytes> ofB = b.opaqueBytes(inB, progress);
    return ofA && ofB && ofA->bytes.view() == ofB->bytes.view();
}

double rootMeanSquare(const Distance& distance, const TensorInfo& tensor)
{
    return distance.movement.length / std::sqrt(static_cast<double>(std::max<std::uint64_t>(tensor.items(), 1)));
}

/// Of the values in a usual matrix of weights. Zero if there is none.
double usualMagnitude(const TensorSet& a, const std::vector<TensorChange>& changes)
{
    std::vector<double> magnitudes;
    for (const TensorChange& change : changes) {
        if (!change.inA || !change.distance || !std::isfinite(change.distance->movement.length))
            continue;
        if (const TensorInfo& tensor = a.tensor(*change.inA); tensor.role == Role::Weight && isWeightMatrix(tensor))
            magnitudes.push_back(rootMeanSquare(*change.distance, tensor));
    }
    std::ranges::sort(magnitudes);
    return magnitudes.empty() ? 0 : magnitudes[magnitudes.size() / 2];
}

/// A bias that starts near zero changes by thousands of times itself, to no effect. So what is not a matrix counts as
/// having at least the usual magnitude. Other shapes and missing tensors go after all that changed by some amount.
void sortBySizeOfChange(const TensorSet& a, const TensorSet& b, std::vector<TensorChange>& changes)
{
    const double usual = usualMagnitude(a, changes);
    using Rank = std::tuple<bool, bool, bool, double>;
    std::vector<std::pair<Rank, TensorChange>> ranked;
    for (TensorChange& change : changes) {
        const TensorInfo& tensor = change.tensor(a, b);
        const bool isWeight = isLearned(tensor);
        double size = change.distance ? change.distance->relative : 0;
        if (size > 0 && isWeight && change.distance) {
            const double least = isWeightMatrix(tensor) ? usual / 1000 : usual;
            if (rootMeanSquare(*change.distance, tensor) < least)
                size = change.distance->movement.gap / (least * std::sqrt(static_cast<double>(tensor.items())));
        }
        ranked.emplace_back(Rank(change.isDifference(), isWeight, std::isnan(size), std::isnan(size) ? 0 : size),
                            std::move(change));
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) -> const Rank& { return each.first; });
    std::ranges::transform(ranked, changes.begin(), [](auto& each) { return std::move(each.second); });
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

/// A converter renames tensors and turns kernels, so a name that both have may be on another shape too.
void pairByValues(const TensorSet& a, const TensorSet& b, std::vector<TensorChange>& pairs, const Progress& progress)
{
    std::vector<TensorId> ofA;
    std::vector<TensorId> ofB;
    for (const TensorChange& pair : pairs) {
        if (pair.inA && pair.inB && a.tensor(*pair.inA).shape == b.tensor(*pair.inB).shape)
            continue;
        if (pair.inA)
            ofA.push_back(*pair.inA);
        if (pair.inB)
            ofB.push_back(*pair.inB);
    }
    std::map<TensorId, Derivation> twins;
    std::set<TensorId> taken;
    for (const Twin& twin : findTwins(a, ofA, b, ofB, progress)) {
        twins.emplace(twin.inA, twin.ofB);
        taken.insert(twin.ofB.source);
    }
    std::vector<TensorChange> freed;
    for (TensorChange& pair : pairs) {
        if (pair.inB && taken.contains(*pair.inB))
            pair.inB.reset();
        if (!pair.inA || !twins.contains(*pair.inA))
            continue;
        if (const std::optional<TensorId> id = pair.inB)
            freed.push_back(
                {.name = b.tensor(*id).name, .label = b.tensor(*id).label(), .status = Change::OnlyInB, .inB = id});
        pair.twin = twins[*pair.inA];
        pair.inB = pair.twin->source;
    }
    std::erase_if(pairs, [](const TensorChange& pair) { return !pair.inA && !pair.inB; });
    std::ranges::move(freed, std::back_inserter(pairs));
}

/// What the end of a name says that a weight is for, in any framework's words. Negative if it does not say.
int purposeOf(const std::string& name)
{
    static const std::array<RE2, 4> purposes = {RE2("[/.](moving_|running_)?mean$"),
                                                RE2("[/.](moving_|running_)?var(iance)?$"), RE2("[/.](bias|beta)$"),
                                                RE2("[/.](weight|kernel|gamma|scale)$")};
    const auto found =
        std::ranges::find_if(purposes, [&name](const RE2& purpose) { return RE2::PartialMatch(name, purpose); });
    return found == purposes.end() ? -1 : static_cast<int>(found - purposes.begin());
}

/// Pairing by values would hide the two commonest slips in porting a model.
void doubtMisplacedTwins(const TensorSet& a, const TensorSet& b, std::vector<TensorChange>& pairs)
{
    const auto isKernel = [&a](const TensorChange& pair) {
        return pair.twin && pair.label.ends_with("kernel") && a.tensor(pair.inA.value_or(0)).shape.size() == 2;
    };
    const auto isTurned = [&](const TensorChange& pair) {
        return isKernel(pair) && !std::ranges::is_sorted(pair.twin->axes);
    };
    const bool areOthersTurned = std::ranges::any_of(pairs, isTurned);
    for (TensorChange& pair : pairs) {
        if (!pair.twin)
            continue;
        const int ofA = purposeOf(pair.label);
        const int ofB = purposeOf(b.tensor(pair.twin->source).label());
        if (ofA >= 0 && ofB >= 0 && ofA != ofB)
            pair.doubt = "whose name says that it is something else";
        else if (areOthersTurned && isKernel(pair) && !isTurned(pair))
            pair.doubt = "not transposed as the other kernels are";
    }
}

void comparePair(const TensorSet& a, const TensorSet& b, TensorChange& pair, Progress& progress,
                 std::vector<Problem>& problems)
{
    const TensorSetPtr borrowed(TensorSetPtr(), &b);
    const TensorSetPtr ofB = pair.twin ? deriveTensors(borrowed, {*pair.twin}) : borrowed;
    if (const auto change =
            compareTensor(a, pair.inA.value_or(0), *ofB, pair.twin ? 0 : pair.inB.value_or(0), progress, problems)) {
        pair.status = change->status;
        pair.distance = change->distance;
    }
}

} // namespace

std::string TensorChange::note(const TensorSet& a, const TensorSet& b) const
{
    if (!inA || !inB)
        return !likelyRename ? ""
                             : fmt::format("may be {}{}", b.tensor(*likelyRename).label(),
                                           likelyTransposed ? ", transposed" : "");
    const TensorInfo& ofA = a.tensor(*inA);
    const TensorInfo& ofB = b.tensor(*inB);
    if (status == Change::OtherShape)
        return fmt::format("{} → {}", shapeText(ofA.shape), shapeText(ofB.shape));
    std::vector<std::string> remarks;
    if (ofA.typeText() != ofB.typeText())
        remarks.push_back(fmt::format("{} → {}", ofA.typeText(), ofB.typeText()));
    if (twin && ofA.shape != ofB.shape)
        remarks.push_back(fmt::format("{} → {}", shapeText(ofA.shape), shapeText(ofB.shape)));
    else if (twin && !std::ranges::is_sorted(twin->axes))
        remarks.emplace_back("transposed");
    if (twin && ofA.label() != ofB.label())
        remarks.push_back("as " + ofB.label());
    if (!doubt.empty())
        remarks.push_back(doubt);
    return fmt::format("{}", fmt::join(remarks, ", "));
}

void Movement::pool(const Movement& other)
{
    length = std::hypot(length, other.length);
    gap = std::isnan(gap) || std::isnan(other.gap) ? gap + other.gap : std::hypot(gap, other.gap);
}

void TensorComparison::tolerate(double tolerance)
{
    for (TensorChange& change : tensors) {
        if (change.status != Change::Same && change.distance && change.distance->relative <= tolerance)
            change.status = Change::Close;
    }
    std::ranges::stable_partition(tensors, &TensorChange::isDifference);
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
    if (ofA.shape == ofB.shape && !(ofA.unsupported.empty() && ofB.unsupported.empty())) {
        change.status = Change::Unsupported;
        return change;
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
    forEachInTurn(areReadable ? passA.chunkCount() : 0, [&](std::uint64_t chunk) {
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
    const auto isPairOfWeights = [&a](const TensorChange& pair) {
        return pair.inA && pair.inB && a.tensor(*pair.inA).role == Role::Weight;
    };
    if (a.info().format != b.info().format || std::ranges::none_of(pairs, isPairOfWeights)) {
        pairByValues(a, b, pairs, progress);
        doubtMisplacedTwins(a, b, pairs);
    }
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
        comparePair(a, b, pairs[positions[i]], progress, problems[positions[i]]);
    };
    forEachTensor(a, paired, progress, compare, 2);

    TensorComparison comparison{.problems = problemsOfSet(a, progress)};
    std::ranges::copy(problemsOfSet(b, progress), std::back_inserter(comparison.problems));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (problems[i].empty())
            comparison.tensors.push_back(std::move(pairs[i]));
        std::ranges::move(problems[i], std::back_inserter(comparison.problems));
    }
    dropRepeats(comparison.problems);
    suggestRenames(a, b, comparison.tensors, progress);
    sortBySizeOfChange(a, b, comparison.tensors);
    return comparison;
}

} // namespace tensorscope
