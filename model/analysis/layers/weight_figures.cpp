#include "model/analysis/layers/weight_figures.h"

#include "model/data/tensor_pass.h"
#include <absl/container/flat_hash_map.h>
#include <cmath>

namespace tensorscope {

std::optional<LayerFigure> layerFigureNamed(std::string_view name)
{
    const auto* found = std::ranges::find(layerFigureNames, name);
    if (found == layerFigureNames.end())
        return std::nullopt;
    return static_cast<LayerFigure>(found - layerFigureNames.begin());
}

std::string_view layerFigureTitle(LayerFigure figure)
{
    switch (figure) {
    case LayerFigure::Deviation: return "std";
    case LayerFigure::Norm: return "norm";
    case LayerFigure::Largest: return "largest magnitude";
    case LayerFigure::Zeros: return "share of zeros";
    case LayerFigure::Change: break;
    }
    return "change since the last save";
}

std::optional<WeightFigures> WeightFigures::of(const TensorStatistics& statistics)
{
    const std::optional<NumberFigures>& numbers = statistics.summary.numbers;
    if (!numbers || statistics.summary.values == 0)
        return std::nullopt;
    return WeightFigures{.finite = numbers->finite,
                         .nan = numbers->nan,
                         .infinite = numbers->infinite,
                         .zeros = numbers->zeros,
                         .min = static_cast<double>(numbers->min),
                         .max = static_cast<double>(numbers->max),
                         .mean = numbers->mean,
                         .deviation = numbers->deviation,
                         .norm = numbers->norm};
}

void WeightFigures::pool(const WeightFigures& other)
{
    nan += other.nan;
    infinite += other.infinite;
    zeros += other.zeros;
    if (movement && other.movement)
        movement->pool(*other.movement);
    else
        movement.reset();
    if (other.finite == 0)
        return;
    min = finite == 0 ? other.min : std::min(min, other.min);
    max = finite == 0 ? other.max : std::max(max, other.max);
    finite += other.finite;
    const double share = static_cast<double>(other.finite) / static_cast<double>(finite);
    const double gap = other.mean - mean;
    deviation = std::hypot(std::sqrt(1 - share) * deviation, std::sqrt(share) * other.deviation,
                           std::sqrt(share * (1 - share)) * gap);
    mean += share * gap;
    norm = std::hypot(norm, other.norm);
}

std::optional<double> WeightFigures::value(LayerFigure figure) const
{
    if (nan + infinite > 0)
        return std::numeric_limits<double>::quiet_NaN();
    switch (figure) {
    case LayerFigure::Deviation: return deviation;
    case LayerFigure::Norm: return norm;
    case LayerFigure::Largest: return std::max(std::abs(min), std::abs(max));
    case LayerFigure::Zeros: return static_cast<double>(zeros) / static_cast<double>(finite);
    case LayerFigure::Change: break;
    }
    // To have moved off zero is no fault, and has no ratio.
    if (!movement || (movement->length == 0 && movement->gap > 0))
        return std::nullopt;
    return movement->relative();
}

ModelFigures figuresOf(const std::vector<TensorStatistics>& statistics)
{
    ModelFigures figures;
    std::ranges::transform(statistics, std::back_inserter(figures), WeightFigures::of);
    return figures;
}

std::optional<WeightFigures> pooledFigures(const ModelFigures& figures, std::span<const TensorId> ids)
{
    std::optional<WeightFigures> all;
    for (const TensorId id : ids) {
        const std::optional<WeightFigures>& own = figures[id];
        if (!own)
            return std::nullopt;
        if (all)
            all->pool(*own);
        else
            all = own;
    }
    return all;
}

void addMovements(const TensorSet& before, const TensorSet& now, ModelFigures& figures, Progress& progress)
{
    absl::flat_hash_map<std::string_view, TensorId> earlier;
    for (const TensorId id : before.info().allTensors())
        earlier.emplace(before.tensor(id).label(), id);
    std::vector<TensorId> ids = now.info().allTensors();
    std::erase_if(ids, [&](TensorId id) {
        return now.tensor(id).role != Role::Weight || !earlier.contains(now.tensor(id).label());
    });
    const auto compare = [&](std::size_t i) {
        std::vector<Problem> toldByChecks;
        const TensorId inBefore = earlier.at(now.tensor(ids[i]).label());
        const std::optional<TensorChange> change = compareTensor(before, inBefore, now, ids[i], progress, toldByChecks);
        if (std::optional<WeightFigures>& own = figures[ids[i]]; own && change && change->distance)
            own->movement = change->distance->movement;
    };
    forEachTensor(now, ids, progress, compare, 2);
}

std::vector<CurvePoint> figureByDepth(const Family& family, const ModelFigures& figures, LayerFigure figure)
{
    std::vector<CurvePoint> points;
    for (auto member = family.members.begin(); member != family.members.end();) {
        const std::uint64_t layer = member->layer;
        std::vector<TensorId> ids;
        for (; member != family.members.end() && member->layer == layer; ++member)
            ids.push_back(member->id);
        const std::optional<WeightFigures> pooled = pooledFigures(figures, ids);
        if (const std::optional<double> value = pooled ? pooled->value(figure) : std::nullopt)
            points.push_back({static_cast<double>(layer), *value});
    }
    return points;
}

} // namespace tensorscope
