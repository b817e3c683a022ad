#pragma once

#include <cstdint>
#include <vector>

namespace tensorscope {

/// HyperLogLog: the number of different values with a standard error of 0.2%, in 256 KiB that it takes only when first
/// used.
class DistinctEstimate {
public:
    void add(std::uint64_t hash);
    void merge(const DistinctEstimate& other);
    std::uint64_t estimate() const;

private:
    std::vector<std::uint8_t> m_ranks;
};

} // namespace tensorscope
