#pragma once

#include "model/analysis/summary/bucket_counts.h"
#include "model/analysis/summary/count_table.h"

#include <optional>

namespace tensorscope {

/// How finite numbers are distributed, in bounded memory: value by value while there are few of them, or few different
/// ones, and otherwise by buckets. The result does not depend on the order of adding and merging.
template <typename T>
class NumberCounts {
public:
    struct Limits {
        std::size_t keptValues = 0;
        std::size_t differentValues = 0;
        int precision = 7;            ///< The least number of bits after the first by which buckets differ.
        bool isPrecisionFull = false; ///< No value has more bits than that.
    };

    explicit NumberCounts(const Limits& limits);

    /// `min` and `max` are those of the items.
    void add(std::span<const T> items, T min, T max);
    void addRepeated(T item, std::uint64_t count);
    void merge(const NumberCounts& other);
    Buckets<T> buckets() const;

private:
    void count(std::span<const T> items, T min, T max);
    void countKept(const std::vector<T>& kept);
    void stopKeeping();
    void countDifferent(std::uint64_t key, std::uint64_t count);

    Limits m_limits;
    std::optional<std::vector<T>> m_kept; ///< While this is set, nothing has been counted.
    std::optional<CountTable> m_different;
    BucketCounts<T> m_buckets;
};

} // namespace tensorscope
