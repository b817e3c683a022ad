#include "model/analysis/layers/change_overview.h"

#include "model/analysis/tensors/purpose.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

/// "a, b and c", or "a, b, c, d, e and 7 more layers".
std::string scopesText(std::vector<std::string> scopes)
{
    constexpr std::size_t named = 6;
    if (scopes.size() > named) {
        scopes[named - 1] = fmt::format("{} more layers", grouped(scopes.size() - named + 1));
        scopes.resize(named);
    }
    if (scopes.size() == 1)
        return scopes.front();
    return fmt::format("{} and {}", fmt::join(std::span(scopes).first(scopes.size() - 1), ", "), scopes.back());
}

/// Many neighbours in a row read better as one: "layers.8 to layers.23".
std::vector<std::string> namesOfMoved(const std::vector<ScopeChange>& scopes, const std::vector<bool>& hasMoved)
{
    const auto stemOf = [&scopes](std::size_t i) {
        return scopes[i].scope.substr(0, scopes[i].scope.find_last_not_of("0123456789") + 1);
    };
    std::vector<std::string> names;
    for (std::size_t first = 0; first < scopes.size(); ++first) {
        if (!hasMoved[first])
            continue;
        std::size_t last = first;
        while (last + 1 < scopes.size() && hasMoved[last + 1] && stemOf(last + 1) == stemOf(first))
            ++last;
        if (last - first < 3) {
            names.push_back(scopes[first].scope);
        } else {
            names.push_back(fmt::format("{} to {}", scopes[first].scope, scopes[last].scope));
            first = last;
        }
    }
    return names;
}

std::string_view isOrAre(std::size_t count)
{
    return count == 1 ? "is" : "are";
}

/// Whether rounding to the coarser of two plain float types is too little to explain how they differ.
bool isBeyondRounding(const TensorInfo& a, const TensorInfo& b, const Distance& distance)
{
    const auto unitOf = [](const TensorInfo& tensor) {
        const bool isWide = tensor.dtype == DType::Float32 || tensor.dtype == DType::Float64;
        if (!tensor.storedType.empty() ||
            (!isWide && tensor.dtype != DType::Float16 && tensor.dtype != DType::BFloat16))
            return HUGE_VAL;
        return isWide ? 0x1p-23 : tensor.dtype == DType::Float16 ? 0x1p-10 : 0x1p-8;
    };
    constexpr double leastFloat16 = 0x1p-24;
    return std::isfinite(distance.relative) && distance.relative > std::max(unitOf(a), unitOf(b)) &&
           distance.largest > leastFloat16;
}

/// Tells conversion from training. A quantised tensor is read as floats, and a fine-tuned one may be saved as bfloat16.
Change statusByStoredType(const TensorChange& change, const TensorSet& a, const TensorSet& b)
{
    if (!change.inA || !change.inB || !change.distance)
        return change.status;
    const TensorInfo& ofA = a.tensor(*change.inA);
    const TensorInfo& ofB = b.tensor(*change.inB);
    if (change.status == Change::OtherDType && isBeyondRounding(ofA, ofB, *change.distance))
        return Change::Changed;
    return change.status == Change::Changed && ofA.storedType != ofB.storedType ? Change::OtherDType : change.status;
}

/// Counts the changes of the weights, or of all else.
struct ChangeTally {
    std::size_t all = 0;
    std::map<Change, std::size_t> byStatus;

    std::string text(std::string_view noun)
    {
        const std::size_t same = byStatus[Change::Same];
        std::string text = fmt::format("{} of {} {} the same", grouped(same), counted(all, noun), isOrAre(same));
        if (const std::size_t close = byStatus[Change::Close]; close > 0)
            text += fmt::format(", and {} {} close", grouped(close), isOrAre(close));
        return text;
    }

    std::string oddities()
    {
        std::string text;
        const auto add = [&](Change status, std::string_view what) {
            if (const std::size_t count = byStatus[status]; count > 0)
                text += fmt::format(" {} {} {}.", grouped(count), isOrAre(count), what);
        };
        add(Change::OtherDType, "of another type");
        add(Change::OtherShape, "of another shape");
        add(Change::OnlyInA, "only in A");
        add(Change::OnlyInB, "only in B");
        add(Change::Unsupported, "of a type that cannot be read");
        return text;
    }
};

std::string twinsText(const TensorComparison& comparison)
{
    const auto twins =
        std::ranges::count_if(comparison.tensors, [](const TensorChange& change) { return change.twin.has_value(); });
    const auto doubts =
        std::ranges::count_if(comparison.tensors, [](const TensorChange& change) { return !change.doubt.empty(); });
    std::string text;
    if (twins > 0)
        text +=
            fmt::format(" {} {} values.", grouped(twins), twins == 1 ? "was paired by its" : "were paired by their");
    if (doubts > 0)
        text += fmt::format(" {} of those may be misplaced.", grouped(doubts));
    return text;
}

std::string nonFiniteText(const TensorComparison& comparison)
{
    const auto isOdd = [](const TensorChange& change) {
        return change.distance && !std::isfinite(change.distance->largest);
    };
    const auto count = std::ranges::count_if(comparison.tensors, isOdd);
    if (count == 0)
        return {};
    const std::string& first = std::ranges::find_if(comparison.tensors, isOdd)->label;
    return count == 1 ? fmt::format(" {} differs by NaN or infinity.", first)
                      : fmt::format(" {} and {} more differ by NaN or infinity.", first, grouped(count - 1));
}

/// A converted copy differs everywhere, and what matters is where it differs most.
std::string worstText(const std::vector<ScopeChange>& scopes)
{
    const auto relativeOf = [](const ScopeChange& scope) { return scope.movement ? scope.movement->relative() : 0; };
    const auto isOdd = [&](const ScopeChange& scope) { return !std::isfinite(relativeOf(scope)); };
    const auto worst = std::ranges::max_element(scopes, {}, relativeOf);
    if (worst == scopes.end() || relativeOf(*worst) == 0 || std::ranges::any_of(scopes, isOdd))
        return {};
    return fmt::format(" {} differs most, by {:.3g}%.", worst->scope, 100 * relativeOf(*worst));
}

std::string verdictOf(const TensorComparison& comparison, const TensorSet& a, const TensorSet& b,
                      const std::vector<ScopeChange>& scopes, const std::vector<bool>& hasMoved)
{
    ChangeTally weights;
    ChangeTally others;
    for (const TensorChange& change : comparison.tensors) {
        ChangeTally& tally = isLearned(change.tensor(a, b)) ? weights : others;
        ++tally.all;
        ++tally.byStatus[statusByStoredType(change, a, b)];
    }
    if (const std::size_t all = comparison.tensors.size();
        weights.byStatus[Change::Same] + others.byStatus[Change::Same] == all)
        return fmt::format("{} of {} {} the same, bit for bit.{}", grouped(all), counted(all, "tensor"), isOrAre(all),
                           twinsText(comparison));
    if (weights.all == 0)
        return others.text("tensor") + "." + others.oddities() + twinsText(comparison);

    const auto moved = static_cast<std::size_t>(std::ranges::count(hasMoved, true));
    const bool haveAllMoved = moved == scopes.size() && moved > 3;
    std::string text = weights.text("weight");
    if (haveAllMoved)
        text += "; every layer moved";
    else if (moved > 0)
        text += fmt::format("; {} moved", scopesText(namesOfMoved(scopes, hasMoved)));
    text += "." + weights.oddities() + nonFiniteText(comparison) + twinsText(comparison);
    if (haveAllMoved || weights.byStatus[Change::OtherDType] > 0 || weights.byStatus[Change::Close] > 0)
        text += worstText(scopes);
    if (const std::size_t different = others.all - others.byStatus[Change::Same] - others.byStatus[Change::Close];
        different > 0)
        text += fmt::format(" Of the optimizer state and other tensors, {} of {} {}.", grouped(different),
                            grouped(others.all), different == 1 ? "differs" : "differ");
    return text;
}

std::vector<Curve> changeByDepth(const TensorComparison& comparison, const TensorSetInfo& paired,
                                 std::vector<Family> families)
{
    const auto firstOf = [&paired](const Family& family) -> const TensorInfo& {
        return paired.tensors[family.members.front().id];
    };
    const auto isOfMatrices = [&](const Family& family) { return isWeightMatrix(firstOf(family)); };
    std::erase_if(families, [&](const Family& family) { return firstOf(family).role != Role::Weight; });
    if (std::ranges::any_of(families, isOfMatrices))
        std::erase_if(families, std::not_fn(isOfMatrices));

    ModelFigures figures;
    for (const TensorChange& change : comparison.tensors)
        figures.push_back(change.distance ? std::optional(WeightFigures{.movement = change.distance->movement})
                                          : std::nullopt);
    const std::vector<std::string> names = briefNames(families);
    std::vector<Curve> curves;
    for (std::size_t i = 0; i < families.size(); ++i) {
        if (std::vector<CurvePoint> points = figureByDepth(families[i], figures, LayerFigure::Change); !points.empty())
            curves.push_back({names[i], curves.size(), {std::move(points)}});
    }
    return curves;
}

} // namespace

ChangeOverview overviewOf(const TensorComparison& comparison, const TensorSet& a, const TensorSet& b,
                          const Progress& progress)
{
    TensorSetInfo paired; // Its ids are positions in the comparison.
    for (const TensorChange& change : comparison.tensors)
        paired.tensors.push_back(change.tensor(a, b));
    const std::vector<Family> families = withExpertsPooled(findFamilies(paired, progress));

    ChangeOverview overview{.byDepth = changeByDepth(comparison, paired, families)};
    std::vector<bool> hasMoved;
    for (const Layer& layer : findLayers(paired, families)) {
        ScopeChange& scope = overview.scopes.emplace_back(ScopeChange{layer.scope, layer.weights.size()});
        hasMoved.push_back(false);
        for (const TensorId id : layer.weights) {
            const TensorChange& change = comparison.tensors[id];
            scope.different += change.isDifference() ? 1 : 0;
            if (statusByStoredType(change, a, b) == Change::Changed)
                hasMoved.back() = true;
            if (!change.distance)
                continue;
            if (!scope.movement)
                scope.movement.emplace();
            scope.movement->pool(change.distance->movement);
        }
    }
    overview.verdict = verdictOf(comparison, a, b, overview.scopes, hasMoved);
    return overview;
}

} // namespace tensorscope
