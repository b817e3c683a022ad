#pragma once

#include "model/analysis/summary/bucket.h"
#include "model/data/numbers.h"

#include <vector>

namespace tensorscope {

struct Interval {
    Number low = 0;
    Number high = 0;

    bool operator==(const Interval&) const = default;
};

/// Even bins. Bin i holds edge(i) <= v < edge(i + 1), and the last one its right edge too. Counts are exact.
struct Histogram {
    Interval range;
    std::vector<std::uint64_t> counts;
    std::uint64_t below = 0;
    std::uint64_t above = 0;
    bool ofIntegers = false;
    /// If not, a value on the last edge is one of those above.
    bool holdsLastEdge = true;

    /// Set where bins are `stride` multiples of a power of two each, from the multiple `first` on.
    struct Alignment {
        Number unit;
        Number first;
        std::size_t stride = 1;
    };
    std::optional<Alignment> alignment;

    Number edge(std::size_t index) const;

    /// Bins over `low` to `high` whose width is a power of two. Such bins are unions of buckets, so they need no pass
    /// of their own.
    template <typename T>
    static Histogram fromBuckets(const Buckets<T>& buckets, T low, T high, std::size_t maxBins);
};

/// Counts values into bins that are fixed beforehand.
class FixedBins {
public:
    FixedBins(Interval range, std::size_t bins, bool ofIntegers, bool holdsLastEdge);

    /// The items must be finite.
    template <typename T>
    void add(std::span<const T> items, std::uint64_t times = 1);
    void merge(const FixedBins& other);
    const Histogram& histogram() const { return m_histogram; }

private:
    Histogram m_histogram;
    std::vector<Number> m_edges;
};

} // namespace tensorscope
