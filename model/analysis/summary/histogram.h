#pragma once

#include "model/data/numbers.h"

#include <vector>

namespace tensorscope {

struct Interval {
    Number low = 0;
    Number high = 0;

    bool operator==(const Interval&) const = default;
};

/// The number of values from `low` up to but not including `high`.
struct Bucket {
    Number low;
    Number high;
    std::uint64_t count;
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

    /// A whole number or a double, so that it prints exactly.
    Number edge(std::size_t index) const;

    /// Bins over `covered` whose width is a power of two. Such bins are unions of `buckets`, which must be in order
    /// and each an aligned power of two wide, so one pass over the data is enough.
    static Histogram fromBuckets(std::span<const Bucket> buckets, Interval covered, std::size_t maxBins,
                                 bool ofIntegers);
};

/// Counts values into bins that are fixed beforehand.
class FixedBins {
public:
    FixedBins(Interval range, std::size_t bins, bool ofIntegers, bool holdsLastEdge);

    /// The items must be finite.
    template <typename T>
    void add(std::span<const T> items);
    void merge(const FixedBins& other);
    const Histogram& histogram() const { return m_histogram; }

private:
    Histogram m_histogram;
    std::vector<Number> m_edges;
};

} // namespace tensorscope
