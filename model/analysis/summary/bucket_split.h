#pragma once

#include "model/analysis/summary/number_counts.h"

namespace tensorscope {

/// Another look at the buckets that hold too large a share of the values for a quantile to be read off them, as when
/// one zero among timestamps has put all the others into a single bucket.
template <typename T>
class BucketSplit {
public:
    explicit BucketSplit(const Buckets<T>& buckets);

    bool isNeeded() const { return !m_crowded.empty(); }
    /// Takes all the values again.
    void add(std::span<const T> items);
    void merge(const BucketSplit& other);
    /// Replaces each crowded bucket by finer ones.
    void applyTo(Buckets<T>& buckets) const;

private:
    Buckets<T> m_crowded;
    std::vector<NumberCounts<T>> m_parts;
};

} // namespace tensorscope
