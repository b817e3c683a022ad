#pragma once

#include <span>
#include <string>
#include <vector>

namespace tensorscope {

struct CurvePoint {
    double step = 0; ///< Or a depth, a time, a row.
    double value = 0;
};

/// One line of a plot.
struct Curve {
    std::string name;
    std::size_t series = 0; ///< Which colour it has.
    /// Steps rise within each. A run that was restarted from an earlier step goes on in a new one.
    std::vector<std::vector<CurvePoint>> segments;
    bool isFaint = false; ///< The logged values behind their smoothed line.
};

/// Keeps both ends, and of each stretch of this width its least, its greatest and one that is not finite.
std::vector<CurvePoint> thinned(std::span<const CurvePoint> points, double width);

} // namespace tensorscope
