#include "model/analysis/layers/family_ridges.h"

#include "model/analysis/tensors/tensor_statistics.h"
#include "model/data/tensor_pass.h"

namespace tensorscope {

std::vector<Ridge> familyRidges(const TensorSet& tensors, const Family& family, Progress& progress)
{
    std::vector<Family::Member> layers;
    std::ranges::unique_copy(family.members, std::back_inserter(layers), {}, &Family::Member::layer);
    Family drawn;
    for (const std::size_t i : spreadPositions(layers.size(), mostRidges))
        std::ranges::copy(std::ranges::equal_range(family.members, layers[i].layer, {}, &Family::Member::layer),
                          std::back_inserter(drawn.members));
    const std::vector<TensorId> ids = drawn.ids();
    std::vector<std::optional<NumberFigures>> figures(ids.size());
    const auto summarise = [&](const SummaryOptions& options) {
        forEachTensor(tensors, ids, progress, [&](std::size_t i) {
            figures[i] = summariseTensor(tensors, ids[i], options, progress).summary.numbers;
        });
    };

    summarise({});
    std::vector<Interval> ranges;
    for (const std::optional<NumberFigures>& own : figures) {
        if (own && own->finite > 0)
            ranges.push_back(own->picture().range);
    }
    summarise({.range = commonRange(ranges)});
    std::vector<Ridge> ridges;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const std::optional<NumberFigures>& own = figures[i];
        if (!own)
            continue;
        const auto layer = static_cast<double>(drawn.members[i].layer);
        if (ridges.empty() || ridges.back().step != layer)
            ridges.push_back({layer, {.range = own->histogram.range}});
        Ridge& ridge = ridges.back();
        ridge.nonFinite += own->nan + own->infinite;
        ridge.histogram.below += own->histogram.below;
        ridge.histogram.above += own->histogram.above;
        ridge.histogram.counts.resize(own->histogram.counts.size());
        std::ranges::transform(ridge.histogram.counts, own->histogram.counts, ridge.histogram.counts.begin(),
                               std::plus());
    }
    return ridges;
}

} // namespace tensorscope
