#pragma once

#include <cstdint>
#include <span>
#include <string_view>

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

/// Sums over two blocks of equal size. If any item is not finite, neither is `squaredDistance`.
struct PairSums {
    double squaresOfA;
    double squaresOfB;
    double products;
    double squaredDistance;
    double largestDistance;
};

/// For each row, or each column, of a matrix.
struct LineSums {
    std::span<double> squares;
    std::span<double> largest; ///< In magnitude.
};

/// Loops that are compiled for several instruction sets, of which Highway picks the best when the program runs. They
/// are a module because loading Highway takes as long as the whole of a small command.
class Kernels {
public:
    static constexpr std::string_view moduleName = "simd";

    virtual ~Kernels() = default;

    virtual void widenBFloat16(std::span<const std::uint16_t> items, float* out) const = 0;
    virtual void widenFloat16(std::span<const std::uint16_t> items, float* out) const = 0;

    /// These round to the nearest value, and ties to even.
    virtual void narrowToBFloat16(std::span<const float> items, std::uint16_t* out) const = 0;
    virtual void narrowToFloat16(std::span<const float> items, std::uint16_t* out) const = 0;

    /// Takes short varints off the front of `packed`, about a thousand at most, and returns how many.
    virtual std::size_t takeShortVarints(std::string_view& packed, std::uint64_t* out) const = 0;

    virtual BlockSums<float> sumBlock(std::span<const float> items) const = 0;
    virtual BlockSums<double> sumBlock(std::span<const double> items) const = 0;
    virtual BlockSums<std::int64_t> sumBlock(std::span<const std::int64_t> items) const = 0;

    /// Takes the leading bits off up to 2,048 items and returns their sum, which is exact. `largest` is the greatest
    /// magnitude among the items, before and after. It must be under 2^1000.
    virtual double takeLeadingSum(std::span<double> items, double& largest) const = 0;

    virtual PairSums sumPairs(std::span<const float> a, std::span<const float> b) const = 0;

    /// Sets the sums of some whole rows, and adds them to those of the columns.
    virtual void sumLines(std::span<const float> items, LineSums rows, LineSums columns) const = 0;
    virtual void sumLines(std::span<const double> items, LineSums rows, LineSums columns) const = 0;

    /// No item may be NaN.
    virtual void sort(std::span<float> items) const = 0;
    virtual void sort(std::span<double> items) const = 0;
    virtual void sort(std::span<std::int64_t> items) const = 0;
    virtual void sort(std::span<std::uint64_t> items) const = 0;
};

} // namespace tensorscope::simd
