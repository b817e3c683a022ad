#include "model/analysis/summary/number_counts.h"

#include "model/data/kernels.h"

#include <algorithm>
#include <bit>

namespace tensorscope {
namespace {

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <typename T>
std::uint64_t keyOfNumber(T item)
{
    return std::bit_cast<BitsOf<T>>(item + T{0}); // The two zeros are one value.
}

template <typename T>
Buckets<T> runsOf(std::vector<T> items)
{
    kernels().sort(std::span(items));
    Buckets<T> runs;
    runs.reserve(items.size());
    for (const T item : items) {
        if (runs.empty() || runs.back().low != item)
            runs.push_back({item + T{0}, item + T{0}, 0});
        ++runs.back().count;
    }
    return runs;
}

} // namespace

template <typename T>
NumberCounts<T>::NumberCounts(const Limits& limits) : m_limits(limits), m_buckets(limits.precision)
{
    if (limits.keptValues > 0)
        m_kept.emplace();
    if (limits.differentValues > 0)
        m_different.emplace();
}

template <typename T>
void NumberCounts<T>::add(std::span<const T> items, T min, T max)
{
    if (m_kept && m_kept->size() + items.size() <= m_limits.keptValues) {
        m_kept->insert(m_kept->end(), items.begin(), items.end());
        return;
    }
    stopKeeping();
    count(items, min, max);
}

template <typename T>
void NumberCounts<T>::addRepeated(T item, std::uint64_t count)
{
    stopKeeping();
    m_buckets.addRepeated(item, count);
    countDifferent(keyOfNumber(item), count);
}

template <typename T>
void NumberCounts<T>::merge(const NumberCounts& other)
{
    if (m_kept && other.m_kept && m_kept->size() + other.m_kept->size() <= m_limits.keptValues) {
        m_kept->insert(m_kept->end(), other.m_kept->begin(), other.m_kept->end());
        return;
    }
    stopKeeping();
    if (other.m_kept)
        return countKept(*other.m_kept);
    m_buckets.merge(other.m_buckets);
    if (other.m_different)
        other.m_different->forEach([this](std::uint64_t key, std::uint64_t count) { countDifferent(key, count); });
    else
        m_different.reset();
}

template <typename T>
Buckets<T> NumberCounts<T>::buckets() const
{
    if (m_kept)
        return runsOf(*m_kept);
    Buckets<T> all;
    if (m_different) {
        m_different->forEach([&all](std::uint64_t key, std::uint64_t count) {
            const auto value = std::bit_cast<T>(static_cast<BitsOf<T>>(key));
            all.push_back({value, value, count});
        });
        std::ranges::sort(all, {}, &Bucket<T>::low);
        return all;
    }
    all = m_buckets.buckets();
    if (m_limits.isPrecisionFull) {
        for (Bucket<T>& bucket : all)
            bucket.high = bucket.low;
    }
    return all;
}

template <typename T>
void NumberCounts<T>::count(std::span<const T> items, T min, T max)
{
    m_buckets.add(items, min, max);
    if (min == max)
        return countDifferent(keyOfNumber(min), items.size());
    for (auto item = items.begin(); m_different && item != items.end(); ++item)
        countDifferent(keyOfNumber(*item), 1);
}

template <typename T>
void NumberCounts<T>::countKept(const std::vector<T>& kept)
{
    if (kept.empty())
        return;
    T min = kept.front();
    T max = min;
#pragma omp simd reduction(min : min) reduction(max : max)
    for (std::size_t i = 0; i < kept.size(); ++i) {
        min = kept[i] < min ? kept[i] : min;
        max = kept[i] > max ? kept[i] : max;
    }
    count(kept, min, max);
}

template <typename T>
void NumberCounts<T>::stopKeeping()
{
    if (!m_kept)
        return;
    countKept(*m_kept);
    m_kept.reset();
}

template <typename T>
inline void NumberCounts<T>::countDifferent(std::uint64_t key, std::uint64_t count)
{
    if (m_different && m_different->add(key, count) && m_different->size() > m_limits.differentValues)
        m_different.reset();
}

template class NumberCounts<float>;
template class NumberCounts<double>;
template class NumberCounts<std::int64_t>;
template class NumberCounts<std::uint64_t>;

} // namespace tensorscope
