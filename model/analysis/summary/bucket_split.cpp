#include "model/analysis/summary/bucket_split.h"

#include <algorithm>

namespace tensorscope {

template <typename T>
BucketSplit<T>::BucketSplit(const Buckets<T>& buckets)
{
    constexpr double largestShare = 0.009;
    std::uint64_t total = 0;
    for (const Bucket<T>& bucket : buckets)
        total += bucket.count;
    for (const Bucket<T>& bucket : buckets) {
        if (!bucket.isOneValue() && static_cast<double>(bucket.count) > largestShare * static_cast<double>(total))
            m_crowded.push_back(bucket);
    }
    m_parts.assign(m_crowded.size(), NumberCounts<T>({.differentValues = 4096}));
}

template <typename T>
void BucketSplit<T>::add(std::span<const T> items)
{
    std::vector<std::vector<T>> members(m_crowded.size());
    for (const T item : items) {
        const auto bucket = std::ranges::lower_bound(m_crowded, item, {}, &Bucket<T>::high);
        if (bucket != m_crowded.end() && item >= bucket->low)
            members[bucket - m_crowded.begin()].push_back(item);
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (members[i].empty())
            continue;
        const auto [min, max] = std::ranges::minmax(members[i]);
        m_parts[i].add(members[i], min, max);
    }
}

template <typename T>
void BucketSplit<T>::merge(const BucketSplit& other)
{
    for (std::size_t i = 0; i < m_parts.size(); ++i)
        m_parts[i].merge(other.m_parts[i]);
}

template <typename T>
void BucketSplit<T>::applyTo(Buckets<T>& buckets) const
{
    Buckets<T> finer;
    std::size_t next = 0;
    for (const Bucket<T>& bucket : buckets) {
        if (next < m_crowded.size() && bucket.low == m_crowded[next].low)
            std::ranges::copy(m_parts[next++].buckets(), std::back_inserter(finer));
        else
            finer.push_back(bucket);
    }
    buckets = std::move(finer);
}

template class BucketSplit<float>;
template class BucketSplit<double>;
template class BucketSplit<std::int64_t>;
template class BucketSplit<std::uint64_t>;

} // namespace tensorscope
