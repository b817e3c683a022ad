#include "model/analysis/curve.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tensorscope {

std::vector<CurvePoint> thinned(std::span<const CurvePoint> points, double width)
{
    std::vector<CurvePoint> kept;
    for (std::size_t first = 0; first < points.size();) {
        std::array<std::size_t, 3> picks{first, first, first};
        auto& [least, greatest, odd] = picks;
        std::size_t end = first + 1;
        const bool isAlone = first == 0;
        for (; !isAlone && end + 1 < points.size() && points[end].step - points[first].step <= width; ++end) {
            const double value = points[end].value;
            if (!std::isfinite(value)) {
                odd = end;
                continue;
            }
            if (!std::isfinite(points[least].value) || value < points[least].value)
                least = end;
            if (!std::isfinite(points[greatest].value) || value > points[greatest].value)
                greatest = end;
        }
        if (std::isfinite(points[odd].value))
            odd = least;
        std::ranges::sort(picks);
        for (const std::size_t pick : std::span(picks.begin(), std::unique(picks.begin(), picks.end())))
            kept.push_back(points[pick]);
        first = end;
    }
    return kept;
}

} // namespace tensorscope
