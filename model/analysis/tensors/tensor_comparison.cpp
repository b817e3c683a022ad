#include "model/analysis/tensors/tensor_comparison.h"

#include "model/analysis/simd/reductions.h"
#include "model/analysis/tensors/likely_renames.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include <absl/container/flat_hash_map.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <mutex>

namespace tensorscope {
namespace {

struct DistanceSums {
    Number squaresOfA = 0;
    Number squaresOfB = 0;
    Number products = 0;
    Number squaredDistance = 0;
    Number largest = 0;
    bool differs = false;

    void merge(const DistanceSums& other)
    {
        squaresOfA += other.squaresOfA;
        squaresOfB += other.squaresOfB;
        products += other.products;
        squaredDistance += other.squaredDistance;
        largest = std::isnan(other.largest) ? other.largest : std::max(largest, other.largest);
        differs |= other.differs;
    }

    void addExactly(Values a, Values b)
    {
        for (std::size_t i = 0; i < a.size; ++i) {
            const Number x = numberAt(a, i);
            const Number y = numberAt(b, i);
            if (std::isfinite(x) || !(x == y || (std::isnan(x) && std::isnan(y))))
                merge({x * x, y * y, x * y, (x - y) * (x - y), std::abs(x - y)});
        }
    }

    void addFloats(Values a, Values b)
    {
        for (std::size_t first = 0; first < a.size; first += numberBlockSize) {
            const Values ofA = a.slice(first, std::min(numberBlockSize, a.size - first));
            const Values ofB = b.slice(first, ofA.size);
            simd::PairSums sums{};
            forEachBlock<float>(
                ofA, [&](auto x) { forEachBlock<float>(ofB, [&](auto y) { sums = simd::sumPairs(x, y); }); });
            if (std::isfinite(sums.squaredDistance))
                merge({sums.squaresOfA, sums.squaresOfB, sums.products, sums.squaredDistance, sums.largestDistance});
            else
                addExactly(ofA, ofB);
        }
    }

    void add(Values a, Values b)
    {
        if (!isNumeric(a.dtype) || !isNumeric(b.dtype)) {
            differs |= a.dtype != b.dtype || !std::ranges::equal(a.strings(), b.strings());
            return;
        }
        differs |= a.bytes() != b.bytes();
        const auto fitsFloat = [](DType dtype) { return widthOf(dtype) <= (isFloat(dtype) ? 4 : 2); };
        if (fitsFloat(a.dtype) && fitsFloat(b.dtype))
            addFloats(a, b);
        else
            addExactly(a.asRealParts(), b.asRealParts());
    }

    Distance distance() const
    {
        if (squaredDistance == 0)
            return {};
        const Number lengths = std::sqrt(squaresOfA) * std::sqrt(squaresOfB);
        return {largest, std::sqrt(squaredDistance / squaresOfA),
                lengths == 0 ? 0 : std::clamp<Number>(products / lengths, -1, 1)};
    }
};

bool haveSameOpaqueBytes(const TensorSet& a, TensorId inA, const TensorSet& b, TensorId inB)
{
    const std::optional<OpaqueBytes> ofA = a.opaqueBytes(inA);
    const std::optional<OpaqueBytes> ofB = b.opaqueBytes(inB);
    return ofA && ofB && ofA->bytes.view() == ofB->bytes.view();
}

/// Other shapes and missing tensors have no figure, and go after all that changed by some amount.
auto sizeOfChange(const TensorChange& change)
{
    const Number relative = change.distance ? change.distance->relative : 0;
    return std::tuple(std::isnan(relative), std::isnan(relative) ? 0 : relative, change.status != Change::Same);
}

std::vector<TensorChange> pairUp(const TensorSetInfo& a, const TensorSetInfo& b)
{
    std::vector<TensorChange> pairs;
    for (TensorId id = 0; id < a.tensors.size(); ++id)
        pairs.push_back({.name = a.tensors[id].name, .status = Change::OnlyInA, .inA = id});
    std::vector<bool> isPaired(b.tensors.size());
    for (const bool byKey : {true, false}) {
        absl::flat_hash_map<std::string_view, TensorId> free;
        for (TensorId id = 0; id < b.tensors.size(); ++id) {
            if (!isPaired[id])
                free.emplace(byKey ? b.tensors[id].name : b.tensors[id].label(), id);
        }
        for (TensorId id = 0; id < a.tensors.size(); ++id) {
            if (auto found = pairs[id].inB ? decltype(free)::node_type()
                                           : free.extract(byKey ? a.tensors[id].name : a.tensors[id].label())) {
                pairs[id].inB = found.mapped();
                isPaired[found.mapped()] = true;
            }
        }
    }
    for (TensorId id = 0; id < b.tensors.size(); ++id) {
        if (!isPaired[id])
            pairs.push_back({.name = b.tensors[id].name, .status = Change::OnlyInB, .inB = id});
    }
    return pairs;
}

} // namespace

std::string TensorChange::note(const TensorSet& a, const TensorSet& b) const
{
    if (!inA || !inB)
        return likelyRename.empty() ? ""
                                    : fmt::format("may be {}{}", likelyRename, likelyTransposed ? ", transposed" : "");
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
                        .status = ofA.shape != ofB.shape ? Change::OtherShape : Change::OtherDType,
                        .inA = inA,
                        .inB = inB};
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
    if (kindOf(ofA.dtype) == Kind::Opaque)
        sums.differs = !haveSameOpaqueBytes(a, inA, b, inB);
    if (ofA.dtype == ofB.dtype)
        change.status = sums.differs ? Change::Changed : Change::Same;
    if (isNumeric(ofA.dtype))
        change.distance = sums.distance();
    return change;
}

TensorComparison compareTensors(const TensorSet& a, const TensorSet& b, Progress& progress)
{
    std::vector<TensorChange> pairs = pairUp(a.info(), b.info());
    std::vector<std::vector<Problem>> problems(pairs.size());
    forEachTensor(
        a, a.info().allTensors(), progress,
        [&](TensorId id) {
            if (const std::optional<TensorId> inB = pairs[id].inB)
                pairs[id] = compareTensor(a, id, b, *inB, progress, problems[id]).value_or(TensorChange());
        },
        2);

    TensorComparison comparison{.problems = a.info().problems};
    std::ranges::copy(b.info().problems, std::back_inserter(comparison.problems));
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (problems[i].empty())
            comparison.tensors.push_back(std::move(pairs[i]));
        std::ranges::move(problems[i], std::back_inserter(comparison.problems));
    }
    suggestRenames(a, b, comparison.tensors, progress);
    std::ranges::stable_sort(comparison.tensors, std::greater(), sizeOfChange);
    return comparison;
}

} // namespace tensorscope
