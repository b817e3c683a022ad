#include "modules/simd/highway_kernels.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/simd/lines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorscope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag, typename T>
HWY_INLINE auto loadMagnitudes(Tag doubles, const T* items)
{
    if constexpr (std::is_same_v<T, float>)
        return hn::Abs(hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<T, Tag>(), items)));
    else
        return hn::Abs(hn::LoadU(doubles, items));
}

template <typename T>
HWY_INLINE void sumLinesOfAny(std::span<const T> items, LineSums rows, LineSums columns)
{
    const hn::ScalableTag<double> tag;
    const std::size_t lanes = hn::Lanes(tag);
    const std::size_t width = columns.squares.size();
    double* const columnSquares = columns.squares.data();
    double* const columnLargest = columns.largest.data();
    for (std::size_t row = 0; row < rows.squares.size(); ++row) {
        const T* const line = &items[row * width];
        const auto addToColumns = [&](std::size_t first) {
            const auto sizes = loadMagnitudes(tag, &line[first]);
            hn::StoreU(hn::MulAdd(sizes, sizes, hn::LoadU(tag, &columnSquares[first])), tag, &columnSquares[first]);
            hn::StoreU(hn::Max(sizes, hn::LoadU(tag, &columnLargest[first])), tag, &columnLargest[first]);
            return sizes;
        };
        // Two sums, so that each addition need not wait for the one before.
        auto squares = hn::Zero(tag);
        auto otherSquares = squares;
        auto largest = squares;
        std::size_t i = 0;
        for (; i + 2 * lanes <= width; i += 2 * lanes) {
            const auto first = addToColumns(i);
            const auto second = addToColumns(i + lanes);
            squares = hn::MulAdd(first, first, squares);
            otherSquares = hn::MulAdd(second, second, otherSquares);
            largest = hn::Max(largest, hn::Max(first, second));
        }
        rows.squares[row] = hn::GetLane(hn::SumOfLanes(tag, hn::Add(squares, otherSquares)));
        rows.largest[row] = hn::GetLane(hn::MaxOfLanes(tag, largest));
        for (; i < width; ++i) {
            const double size = std::abs(line[i]);
            rows.squares[row] += size * size;
            rows.largest[row] = std::max(rows.largest[row], size);
            columnSquares[i] += size * size;
            columnLargest[i] = std::max(columnLargest[i], size);
        }
    }
}

void sumLinesOfFloats(std::span<const float> items, LineSums rows, LineSums columns)
{
    sumLinesOfAny(items, rows, columns);
}

void sumLinesOfDoubles(std::span<const double> items, LineSums rows, LineSums columns)
{
    sumLinesOfAny(items, rows, columns);
}

} // namespace tensorscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::simd {

HWY_EXPORT(sumLinesOfFloats);
HWY_EXPORT(sumLinesOfDoubles);

void HighwayKernels::sumLines(std::span<const float> items, LineSums rows, LineSums columns) const
{
    HWY_DYNAMIC_DISPATCH(sumLinesOfFloats)(items, rows, columns);
}

void HighwayKernels::sumLines(std::span<const double> items, LineSums rows, LineSums columns) const
{
    HWY_DYNAMIC_DISPATCH(sumLinesOfDoubles)(items, rows, columns);
}

} // namespace tensorscope::simd
#endif
