#pragma once

#include "modules/simd/kernels.h"

namespace tensorscope::simd {

class HighwayKernels final : public Kernels {
public:
    void widenBFloat16(std::span<const std::uint16_t> items, float* out) const override;
    void widenFloat16(std::span<const std::uint16_t> items, float* out) const override;
    void narrowToBFloat16(std::span<const float> items, std::uint16_t* out) const override;
    void narrowToFloat16(std::span<const float> items, std::uint16_t* out) const override;
    std::size_t takeShortVarints(std::string_view& packed, std::uint64_t* out) const override;
    BlockSums<float> sumBlock(std::span<const float> items) const override;
    BlockSums<double> sumBlock(std::span<const double> items) const override;
    BlockSums<std::int64_t> sumBlock(std::span<const std::int64_t> items) const override;
    double takeLeadingSum(std::span<double> items, double& largest) const override;
    PairSums sumPairs(std::span<const float> a, std::span<const float> b) const override;
    void sumLines(std::span<const float> items, LineSums rows, LineSums columns) const override;
    void sumLines(std::span<const double> items, LineSums rows, LineSums columns) const override;
    void sort(std::span<float> items) const override;
    void sort(std::span<double> items) const override;
    void sort(std::span<std::int64_t> items) const override;
    void sort(std::span<std::uint64_t> items) const override;
};

} // namespace tensorscope::simd
