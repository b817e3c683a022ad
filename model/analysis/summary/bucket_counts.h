#pragma once

#include "model/analysis/summary/bucket.h"

#include <span>
#include <type_traits>

namespace tensorscope {

/// Counts finite values by their leading significant bits, with one increment a value.
///
/// It keeps some bits after the first, and more while the values lie close together. How many depends only
/// on the least and the greatest value, so merging in any order gives the same counts.
template <typename T>
class BucketCounts {
public:
    explicit BucketCounts(int leastPrecision);

    /// `min` and `max` are those of the items.
    void add(std::span<const T> items, T min, T max);
    void merge(const BucketCounts& other);

    void addRepeated(T item, std::uint64_t count);
    Buckets<T> buckets() const;

private:
    using Key = std::conditional_t<std::is_unsigned_v<T>, std::uint64_t, std::int64_t>;
    static constexpr int pageBits = 6;
    static constexpr std::uint32_t pageSize = 1U << pageBits;

    void cover(T min, T max);
    std::uint32_t addPage(std::size_t page);
    void addCount(Key key, std::uint64_t count);
    void absorb(const BucketCounts& other);
    void carry();
    template <typename Visit>
    void forEachCount(Visit visit) const;

    int m_leastPrecision;
    int m_precision;
    T m_min = 0;
    T m_max = 0;
    Key m_firstPage = 0;
    /// Where each page of buckets starts in m_counts, or 0. Data spread around zero touches few of its many pages.
    std::vector<std::uint32_t> m_pages;
    std::vector<std::uint32_t> m_counts;
    std::vector<std::uint64_t> m_carried; ///< What no longer fitted in m_counts, laid out alike.
    std::uint64_t m_sinceCarry = 0;
};

} // namespace tensorscope
