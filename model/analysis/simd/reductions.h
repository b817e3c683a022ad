#pragma once

#include <cstdint>
#include <span>

namespace tensorscope::simd {

/// Sums over a block that is not empty. They are of differences from `origin`, which keeps them accurate far from
/// zero. If any item is not finite, or the differences overflow, `sumOfSquares` is not finite.
template <typename T>
struct BlockSums {
    T min;
    T max;
    T origin;
    std::uint64_t zeros;
    double sum;
    bool isSumExact;
    double sumOfSquares;
};

BlockSums<float> sumBlock(std::span<const float> items);
BlockSums<double> sumBlock(std::span<const double> items);
BlockSums<std::int64_t> sumBlock(std::span<const std::int64_t> items);

/// Takes the leading bits off up to 2,048 items and returns their sum, which is exact. `largest` is the greatest
/// magnitude among the items, before and after. It must be under 2^1000.
double takeLeadingSum(std::span<double> items, double& largest);

/// Sums over two blocks of equal size. If any item is not finite, neither is `squaredDistance`.
struct PairSums {
    double squaresOfA;
    double squaresOfB;
    double products;
    double squaredDistance;
    double largestDistance;
};

PairSums sumPairs(std::span<const float> a, std::span<const float> b);

} // namespace tensorscope::simd
