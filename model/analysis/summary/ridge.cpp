#include "model/analysis/summary/ridge.h"

namespace tensorscope {

Interval commonRange(std::vector<Interval> ranges)
{
    if (ranges.empty())
        return {0, 1};
    const auto widthOfRange = [](Interval range) { return range.high - range.low; };
    std::ranges::sort(ranges, {}, widthOfRange);
    Interval common = ranges[(ranges.size() - 1) / 2];
    const Number limit = 8 * widthOfRange(common);
    for (const Interval& range : ranges) {
        if (widthOfRange(range) <= limit)
            common = {std::min(common.low, range.low), std::max(common.high, range.high)};
    }
    return common;
}

std::vector<std::size_t> spreadPositions(std::size_t count, std::size_t most)
{
    std::vector<std::size_t> positions(std::min(count, most));
    for (std::size_t i = 1; i < positions.size(); ++i)
        positions[i] = i * (count - 1) / (positions.size() - 1);
    return positions;
}

} // namespace tensorscope
