#pragma once

#include "model/analysis/summary/histogram.h"

namespace tensorscope {

/// One of several histograms over the same bins: at a step, or at a depth.
struct Ridge {
    /// For `nonFinite`, where a log only shows that there were such values.
    static constexpr std::uint64_t uncounted = ~std::uint64_t{0};

    double step = 0;
    Histogram histogram;
    std::uint64_t nonFinite = 0;
};

/// More would hide each other.
inline constexpr std::size_t mostRidges = 64;

/// One range to draw them all over, which a few that have blown up cannot stretch.
Interval commonRange(std::vector<Interval> ranges);

/// At most `most` evenly spread positions below `count`, with the first and the last.
std::vector<std::size_t> spreadPositions(std::size_t count, std::size_t most);

} // namespace tensorscope
