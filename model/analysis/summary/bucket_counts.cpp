#include "model/analysis/summary/bucket_counts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace tensorscope {
namespace {

/// Numbers the buckets of T that keep `precision` bits after the first, rising with their values.
template <typename T>
struct Grid;

template <std::floating_point T>
struct Grid<T> {
    using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    static constexpr int finest = std::numeric_limits<T>::digits - 1;

    static Bits key(T value, int precision)
    {
        const auto bits = std::bit_cast<Bits>(value);
        const Bits sign = bits >> (8 * sizeof(T) - 1);
        return (((bits & std::numeric_limits<Bits>::max()) ^ sign) - sign) >> (finest - precision);
    }

    static std::int64_t coarser(std::int64_t key, int from, int to) { return key >> (from - to); }

    /// The least and the greatest. At the ends of the range these may not be finite.
    static std::pair<T, T> members(std::int64_t key, int precision)
    {
        const auto valueAt = [](std::int64_t place) {
            const T size = std::bit_cast<T>(static_cast<Bits>(std::abs(place)));
            return place < 0 ? -size : size;
        };
        const std::int64_t width = std::int64_t{1} << (finest - precision);
        return {valueAt(key * width), valueAt(key * width + (width - 1))};
    }
};

template <std::integral T>
struct Grid<T> {
    static constexpr int finest = 63;

    /// A negative value is the mirror image of its complement.
    static T mirrorOf(T value) { return std::is_signed_v<T> ? value >> 63 : 0; }

    static T key(T value, int precision)
    {
        const auto size = static_cast<std::uint64_t>(value ^ mirrorOf(value));
        const int dropped = std::bit_width((size >> precision) | 1) - 1;
        return static_cast<T>((static_cast<std::uint64_t>(dropped) << precision) + (size >> dropped)) ^ mirrorOf(value);
    }

    static std::pair<T, T> members(T key, int precision)
    {
        const auto code = static_cast<std::uint64_t>(key ^ mirrorOf(key));
        const std::uint64_t dropped = std::max<std::uint64_t>(code >> precision, 1) - 1;
        const std::uint64_t first = (code - (dropped << precision)) << dropped;
        return std::minmax<T>({static_cast<T>(first) ^ mirrorOf(key),
                               static_cast<T>(first + ((std::uint64_t{1} << dropped) - 1)) ^ mirrorOf(key)});
    }

    static T coarser(T fine, int from, int to) { return key(members(fine, from).first, to); }
};

} // namespace

template <typename T>
BucketCounts<T>::BucketCounts(int leastPrecision) : m_leastPrecision(leastPrecision), m_precision(Grid<T>::finest)
{
}

template <typename T>
void BucketCounts<T>::add(std::span<const T> items, T min, T max)
{
    cover(min, max);
    if (m_sinceCarry + items.size() > std::numeric_limits<std::uint32_t>::max())
        carry();
    m_sinceCarry += items.size();
    const int precision = m_precision;
    const auto first = static_cast<std::uint32_t>(m_firstPage << pageBits);
    const std::uint32_t* pages = m_pages.data();
    std::uint32_t* counts = m_counts.data();
    const auto placeOf = [&](T item) { return static_cast<std::uint32_t>(Grid<T>::key(item, precision)) - first; };
    const auto count = [&](std::uint32_t place, std::uint32_t times) {
        std::uint32_t start = pages[place >> pageBits];
        if (start == 0) [[unlikely]] {
            start = addPage(place >> pageBits);
            counts = m_counts.data();
        }
        counts[start + (place & (pageSize - 1))] += times;
    };
    if (min == max)
        return count(placeOf(min), static_cast<std::uint32_t>(items.size()));
    // Counting cannot be done in vectors, but finding the places can.
    std::array<std::uint32_t, 512> places;
    for (std::size_t size = 0; !items.empty(); items = items.subspan(size)) {
        size = std::min(items.size(), places.size());
#pragma omp simd
        for (std::size_t i = 0; i < size; ++i)
            places[i] = placeOf(items[i]);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < size; ++i)
            count(places[i], 1);
    }
}

template <typename T>
void BucketCounts<T>::merge(const BucketCounts& other)
{
    if (other.m_pages.empty())
        return;
    cover(other.m_min, other.m_max);
    absorb(other);
}

template <typename T>
void BucketCounts<T>::addRepeated(T item, std::uint64_t count)
{
    cover(item, item);
    addCount(Grid<T>::key(item, m_precision), count);
}

template <typename T>
Buckets<T> BucketCounts<T>::buckets() const
{
    Buckets<T> all;
    forEachCount([&](Key key, std::uint64_t count) {
        const auto [low, high] = Grid<T>::members(key, m_precision);
        all.push_back({std::max(low, m_min) + T{0}, std::min(high, m_max) + T{0}, count});
    });
    return all;
}

template <typename T>
void BucketCounts<T>::cover(T min, T max)
{
    if (!m_pages.empty()) {
        if (min >= m_min && max <= m_max)
            return;
        min = std::min(min, m_min);
        max = std::max(max, m_max);
    }
    constexpr std::uint64_t mostFineBuckets = 4096;
    const auto spread = [&](int precision) {
        return static_cast<std::uint64_t>(Grid<T>::key(max, precision)) -
               static_cast<std::uint64_t>(Grid<T>::key(min, precision));
    };
    int precision = m_precision;
    while (precision > m_leastPrecision && spread(precision) >= mostFineBuckets << std::max(0, m_leastPrecision - 9))
        --precision;

    BucketCounts finer(1);
    if (precision != m_precision) {
        finer = std::exchange(*this, BucketCounts(1));
        m_leastPrecision = finer.m_leastPrecision;
        m_precision = precision;
    }
    const Key firstPage = Grid<T>::key(min, precision) >> pageBits;
    if (!m_pages.empty())
        m_pages.insert(m_pages.begin(), m_firstPage - firstPage, 0);
    m_pages.resize((Grid<T>::key(max, precision) >> pageBits) - firstPage + 1);
    m_firstPage = firstPage;
    m_min = min;
    m_max = max;
    absorb(finer);
}

template <typename T>
[[gnu::noinline]] std::uint32_t BucketCounts<T>::addPage(std::size_t page)
{
    m_pages[page] = static_cast<std::uint32_t>(std::max<std::size_t>(m_counts.size(), 1));
    m_counts.resize(m_pages[page] + pageSize);
    return m_pages[page];
}

template <typename T>
void BucketCounts<T>::addCount(Key key, std::uint64_t count)
{
    const auto page = static_cast<std::size_t>((key >> pageBits) - m_firstPage);
    const std::size_t place = (m_pages[page] != 0 ? m_pages[page] : addPage(page)) + (key & (pageSize - 1));
    if (m_sinceCarry + count <= std::numeric_limits<std::uint32_t>::max()) {
        m_sinceCarry += count;
        m_counts[place] += static_cast<std::uint32_t>(count);
    } else {
        m_carried.resize(m_counts.size());
        m_carried[place] += count;
    }
}

template <typename T>
void BucketCounts<T>::absorb(const BucketCounts& other)
{
    other.forEachCount(
        [&](Key key, std::uint64_t count) { addCount(Grid<T>::coarser(key, other.m_precision, m_precision), count); });
}

template <typename T>
void BucketCounts<T>::carry()
{
    m_carried.resize(m_counts.size());
    for (std::size_t i = 0; i < m_counts.size(); ++i)
        m_carried[i] += std::exchange(m_counts[i], 0);
    m_sinceCarry = 0;
}

template <typename T>
template <typename Visit>
void BucketCounts<T>::forEachCount(Visit visit) const
{
    for (std::size_t page = 0; page < m_pages.size(); ++page) {
        for (std::uint32_t i = 0; m_pages[page] != 0 && i < pageSize; ++i) {
            const std::size_t place = m_pages[page] + i;
            if (const std::uint64_t count = m_counts[place] + (place < m_carried.size() ? m_carried[place] : 0);
                count > 0)
                visit(static_cast<Key>((m_firstPage + static_cast<Key>(page)) << pageBits) + static_cast<Key>(i),
                      count);
        }
    }
}

template class BucketCounts<float>;
template class BucketCounts<double>;
template class BucketCounts<std::int64_t>;
template class BucketCounts<std::uint64_t>;

} // namespace tensorscope
