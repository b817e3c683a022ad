#pragma once

#include "model/analysis/summary/moments.h"
#include "model/analysis/summary/number_counts.h"
#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// Gathers the figures of numbers.
template <typename T>
class NumberSummary {
public:
    NumberSummary(DType dtype, const SummaryOptions& options);

    /// At most numberBlockSize items.
    void add(std::span<const T> items);
    /// Values of which only the number between two edges is known.
    void addSpread(T low, T high, std::uint64_t count);
    void merge(const NumberSummary& other);

    /// Empty where the options ask for no distribution, and for integers of so few bits that ValueCounts knows all.
    Buckets<T> buckets() const;
    NumberFigures figures(const Buckets<T>& buckets, const SummaryOptions& options) const;

private:
    bool addIfFinite(std::span<const T> items);

    std::uint64_t m_nan = 0;
    std::uint64_t m_infinite = 0;
    std::uint64_t m_negativeInfinite = 0;
    Moments<T> m_moments;
    std::optional<NumberCounts<T>> m_counts;
    std::optional<FixedBins> m_fixed;
};

} // namespace tensorscope
