#pragma once

#include "model/analysis/summary/bucket_counts.h"
#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// The mean and the spread of values, relative to the first of them so that no digit is lost far from zero.
struct Moments {
    std::uint64_t count = 0;
    Number origin = 0;
    Number mean = 0; ///< From `origin`.
    Number squaredDeviations = 0;

    void merge(const Moments& other);
};

/// Gathers the figures of numbers in one pass.
template <typename T>
class NumberSummary {
public:
    explicit NumberSummary(const SummaryOptions& options);

    /// At most numberBlockSize items.
    void add(std::span<const T> items);
    void merge(const NumberSummary& other);
    NumberFigures figures(const SummaryOptions& options) const;

private:
    bool addIfOrdinary(std::span<const T> items);
    void addExtreme(std::span<const T> items);
    void count(std::span<const T> items, T min, T max);

    std::uint64_t m_nan = 0;
    std::uint64_t m_infinite = 0;
    std::uint64_t m_zeros = 0;
    Moments m_moments;
    BucketCounts<T> m_buckets;
    std::optional<FixedBins> m_fixed;
};

} // namespace tensorscope
