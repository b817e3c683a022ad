#include "model/analysis/layers/family_ridges.h"

#include "model/analysis/tensors/tensor_statistics.h"
#include "model/data/tensor_pass.h"

namespace tensorscope {

std::vector<Ridge> familyRidges(const TensorSet& tensors, const Family& family, Progress& progress)
{
    std::vector<Family::Member> layers;
    std::ranges::unique_copy(family.members, std::back_inserter(layers), {}, &Family::Member::layer);
    const std::vector<std::size_t> positions = spreadPositions(layers.size(), mostRidges);
    std::vector<TensorId> ids;
    std::ranges::transform(positions, std::back_inserter(ids), [&layers](std::size_t i) { return layers[i].id; });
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
        if (const std::optional<NumberFigures>& own = figures[i])
            ridges.push_back(
                {static_cast<double>(layers[positions[i]].layer), own->histogram, own->nan + own->infinite});
    }
    return ridges;
}

} // namespace tensorscope
