#pragma once

#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// Exact counts of some chosen keys.
class Recount {
public:
    explicit Recount(std::span<const std::uint64_t> keys);

    bool isNeeded() const { return !m_values.empty(); }
    /// The bits of 64-bit integers.
    void add(std::span<const std::uint64_t> integers);
    void add(std::span<const std::string_view> strings);
    void merge(const Recount& other);
    const absl::flat_hash_map<std::uint64_t, CommonValue>& values() const { return m_values; }

private:
    absl::flat_hash_map<std::uint64_t, CommonValue> m_values;
};

} // namespace tensorscope
