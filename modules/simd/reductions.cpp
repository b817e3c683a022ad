#include "modules/simd/highway_kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modules/simd/reductions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tensorscope::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Items as doubles, less `origin`.
template <typename Tag, typename T>
HWY_INLINE auto loadOffsets(Tag doubles, const T* items, T origin)
{
    const hn::Rebind<T, Tag> own;
    if constexpr (std::is_same_v<T, float>)
        return hn::Sub(hn::PromoteTo(doubles, hn::LoadU(own, items)), hn::Set(doubles, origin));
    else if constexpr (std::is_same_v<T, double>)
        return hn::Sub(hn::LoadU(own, items), hn::Set(own, origin));
    else
        return hn::ConvertTo(doubles, hn::Sub(hn::LoadU(own, items), hn::Set(own, origin)));
}

template <typename T>
HWY_INLINE void findRange(std::span<const T> items, BlockSums<T>& sums)
{
    const hn::ScalableTag<T> tag;
    const std::size_t lanes = hn::Lanes(tag);
    auto min = hn::Set(tag, items[0]);
    auto max = min;
    std::size_t i = 0;
    for (; i + lanes <= items.size(); i += lanes) {
        const auto vector = hn::LoadU(tag, &items[i]);
        min = hn::Min(min, vector);
        max = hn::Max(max, vector);
        sums.zeros += hn::CountTrue(tag, hn::Eq(vector, hn::Zero(tag)));
    }
    sums.min = hn::GetLane(hn::MinOfLanes(tag, min));
    sums.max = hn::GetLane(hn::MaxOfLanes(tag, max));
    for (const T item : items.subspan(i)) {
        sums.min = std::min(sums.min, item);
        sums.max = std::max(sums.max, item);
        sums.zeros += item == 0 ? 1 : 0;
    }
}

/// Whether a double has the bits for every partial sum of up to 2,048 differences between these.
HWY_INLINE bool sumsExactly(std::span<const float> items, float largest)
{
    // Less one, the bits of zero wrap around and so do not count.
    const hn::ScalableTag<std::uint32_t> words;
    const hn::ScalableTag<float> floats;
    auto leastOfLanes = hn::Set(words, ~0U);
    std::size_t i = 0;
    for (; i + hn::Lanes(words) <= items.size(); i += hn::Lanes(words)) {
        const auto bits = hn::BitCast(words, hn::Abs(hn::LoadU(floats, &items[i])));
        leastOfLanes = hn::Min(leastOfLanes, hn::Sub(bits, hn::Set(words, 1)));
    }
    std::uint32_t least = hn::GetLane(hn::MinOfLanes(words, leastOfLanes));
    for (const float item : items.subspan(i))
        least = std::min(least, std::bit_cast<std::uint32_t>(std::abs(item)) - 1);
    constexpr std::uint32_t spareBits = 53 - 24 - 12;
    return std::bit_cast<std::uint32_t>(largest) >> 23 <= (least >> 23) + spareBits;
}

template <typename T>
HWY_INLINE BlockSums<T> sumAny(std::span<const T> items)
{
    BlockSums<T> sums{};
    findRange(items, sums);
    sums.origin = sums.min <= 0 && sums.max >= 0 ? 0 : items[0];
    if constexpr (std::is_same_v<T, float>)
        sums.isSumExact = sumsExactly(items, std::max(std::abs(sums.min), std::abs(sums.max)));
    if constexpr (std::is_integral_v<T>) {
        if (T range = 0; __builtin_sub_overflow(sums.max, sums.min, &range)) {
            sums.sumOfSquares = std::numeric_limits<double>::infinity();
            return sums;
        }
        sums.isSumExact = sums.max - sums.min < T{1} << 41;
    }
    // Two sets of sums, so that each addition need not wait for the one before.
    const hn::ScalableTag<double> tag;
    const std::size_t lanes = hn::Lanes(tag);
    auto sum = hn::Zero(tag);
    auto otherSum = sum;
    auto squares = sum;
    auto otherSquares = sum;
    std::size_t i = 0;
    for (; i + 2 * lanes <= items.size(); i += 2 * lanes) {
        const auto first = loadOffsets(tag, &items[i], sums.origin);
        const auto second = loadOffsets(tag, &items[i + lanes], sums.origin);
        sum = hn::Add(sum, first);
        otherSum = hn::Add(otherSum, second);
        squares = hn::MulAdd(first, first, squares);
        otherSquares = hn::MulAdd(second, second, otherSquares);
    }
    sums.sum = hn::GetLane(hn::SumOfLanes(tag, hn::Add(sum, otherSum)));
    sums.sumOfSquares = hn::GetLane(hn::SumOfLanes(tag, hn::Add(squares, otherSquares)));
    for (const T item : items.subspan(i)) {
        const double offset = std::is_integral_v<T> ? static_cast<double>(item - sums.origin)
                                                    : static_cast<double>(item) - static_cast<double>(sums.origin);
        sums.sum += offset;
        sums.sumOfSquares += offset * offset;
    }
    return sums;
}

BlockSums<float> sumFloats(std::span<const float> items)
{
    return sumAny(items);
}

BlockSums<double> sumDoubles(std::span<const double> items)
{
    return sumAny(items);
}

BlockSums<std::int64_t> sumIntegers(std::span<const std::int64_t> items)
{
    return sumAny(items);
}

/// Adding a large constant and taking it off again rounds an item to a grid on which all partial sums are exact.
template <typename Tag>
HWY_INLINE std::size_t takeLeadingBits(Tag tag, std::span<double> items, double constant, double& sum, double& largest)
{
    const auto shifter = hn::Set(tag, constant);
    auto sums = hn::Zero(tag);
    auto largestRest = sums;
    std::size_t i = 0;
    for (; i + hn::Lanes(tag) <= items.size(); i += hn::Lanes(tag)) {
        const auto item = hn::LoadU(tag, &items[i]);
        const auto leading = hn::Sub(hn::Add(item, shifter), shifter);
        const auto rest = hn::Sub(item, leading);
        hn::StoreU(rest, tag, &items[i]);
        sums = hn::Add(sums, leading);
        largestRest = hn::Max(largestRest, hn::Abs(rest));
    }
    sum += hn::GetLane(hn::SumOfLanes(tag, sums));
    largest = std::max(largest, hn::GetLane(hn::MaxOfLanes(tag, largestRest)));
    return i;
}

double takeLeadingSum(std::span<double> items, double& largest)
{
    const double constant = std::scalbn(1.5, std::ilogb(largest) + 12);
    double sum = 0;
    largest = 0;
    const std::size_t done = takeLeadingBits(hn::ScalableTag<double>(), items, constant, sum, largest);
    takeLeadingBits(hn::CappedTag<double, 1>(), items.subspan(done), constant, sum, largest);
    return sum;
}

template <typename Tag>
HWY_INLINE std::size_t addPairs(Tag tag, std::span<const float> a, std::span<const float> b, PairSums& sums)
{
    const hn::Rebind<float, Tag> floats;
    auto squaresOfA = hn::Zero(tag);
    auto squaresOfB = squaresOfA;
    auto products = squaresOfA;
    auto squaredDistance = squaresOfA;
    auto largest = squaresOfA;
    std::size_t i = 0;
    for (; i + hn::Lanes(tag) <= a.size(); i += hn::Lanes(tag)) {
        const auto x = hn::PromoteTo(tag, hn::LoadU(floats, &a[i]));
        const auto y = hn::PromoteTo(tag, hn::LoadU(floats, &b[i]));
        const auto distance = hn::Abs(hn::Sub(x, y));
        squaresOfA = hn::MulAdd(x, x, squaresOfA);
        squaresOfB = hn::MulAdd(y, y, squaresOfB);
        products = hn::MulAdd(x, y, products);
        squaredDistance = hn::MulAdd(distance, distance, squaredDistance);
        largest = hn::Max(largest, distance);
    }
    sums.squaresOfA += hn::GetLane(hn::SumOfLanes(tag, squaresOfA));
    sums.squaresOfB += hn::GetLane(hn::SumOfLanes(tag, squaresOfB));
    sums.products += hn::GetLane(hn::SumOfLanes(tag, products));
    sums.squaredDistance += hn::GetLane(hn::SumOfLanes(tag, squaredDistance));
    sums.largestDistance = std::max(sums.largestDistance, hn::GetLane(hn::MaxOfLanes(tag, largest)));
    return i;
}

PairSums sumPairs(std::span<const float> a, std::span<const float> b)
{
    PairSums sums{};
    const std::size_t done = addPairs(hn::ScalableTag<double>(), a, b, sums);
    addPairs(hn::CappedTag<double, 1>(), a.subspan(done), b.subspan(done), sums);
    return sums;
}

} // namespace tensorscope::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::simd {

HWY_EXPORT(sumFloats);
HWY_EXPORT(sumDoubles);
HWY_EXPORT(sumIntegers);
HWY_EXPORT(takeLeadingSum);
HWY_EXPORT(sumPairs);

double HighwayKernels::takeLeadingSum(std::span<double> items, double& largest) const
{
    return HWY_DYNAMIC_DISPATCH(takeLeadingSum)(items, largest);
}

BlockSums<float> HighwayKernels::sumBlock(std::span<const float> items) const
{
    return HWY_DYNAMIC_DISPATCH(sumFloats)(items);
}

BlockSums<double> HighwayKernels::sumBlock(std::span<const double> items) const
{
    return HWY_DYNAMIC_DISPATCH(sumDoubles)(items);
}

BlockSums<std::int64_t> HighwayKernels::sumBlock(std::span<const std::int64_t> items) const
{
    return HWY_DYNAMIC_DISPATCH(sumIntegers)(items);
}

PairSums HighwayKernels::sumPairs(std::span<const float> a, std::span<const float> b) const
{
    return HWY_DYNAMIC_DISPATCH(sumPairs)(a, b);
}

} // namespace tensorscope::simd
#endif
