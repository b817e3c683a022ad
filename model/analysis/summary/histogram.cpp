#include "model/analysis/summary/histogram.h"

#include <cfloat>
#include <cmath>

namespace tensorscope {

Number Histogram::edge(std::size_t index) const
{
    const Number width = (range.high - range.low) / static_cast<Number>(counts.size());
    const Number exact = index == counts.size() ? range.high : range.low + width * static_cast<Number>(index);
    // Where doubles are further apart than integers, rounding to one could move an edge past its neighbour.
    if (ofIntegers && (exact == std::floor(exact) || std::abs(exact) > 0x1p53L) && std::abs(exact) <= 0x1p64L)
        return std::ceil(exact);
    return static_cast<double>(std::clamp<Number>(exact, -DBL_MAX, DBL_MAX));
}

Histogram Histogram::fromBuckets(std::span<const Bucket> buckets, Interval covered, std::size_t maxBins,
                                 bool ofIntegers)
{
    Number width = 0;
    for (const Bucket& bucket : buckets) {
        if (bucket.high > covered.low && bucket.low <= covered.high)
            width = std::max(width, bucket.high - bucket.low);
    }
    if (covered.low == covered.high) // One value gets a bin that can be seen.
        width = ofIntegers || covered.low == 0 ? std::max<Number>(width, 1)
                                               : std::max(width, std::scalbn(Number{1}, std::ilogb(covered.low) - 3));
    else
        width = std::max(
            width, std::scalbn(Number{1}, std::ilogb((covered.high - covered.low) / static_cast<Number>(maxBins))));

    const auto binOf = [&width](Number value) { return std::floor(value / width); };
    const auto binCount = [&] { return static_cast<std::size_t>(binOf(covered.high) - binOf(covered.low)) + 1; };
    // However wide they are, aligned bins on both sides of zero are two.
    while (binCount() > maxBins && width <= 2 * std::max(std::abs(covered.low), std::abs(covered.high)))
        width *= 2;

    const Number first = binOf(covered.low);
    const std::size_t count = binCount();
    Histogram histogram{{first * width, (first + static_cast<Number>(count)) * width},
                        std::vector<std::uint64_t>(std::min(count, maxBins))};
    histogram.ofIntegers = ofIntegers;
    histogram.holdsLastEdge = buckets.back().low < histogram.range.high;
    for (const Bucket& bucket : buckets) {
        if (bucket.low < histogram.range.low)
            histogram.below += bucket.count;
        else if (bucket.low >= histogram.range.high)
            histogram.above += bucket.count;
        else
            histogram.counts[std::min(static_cast<std::size_t>(static_cast<double>(binOf(bucket.low) - first)),
                                      histogram.counts.size() - 1)] += bucket.count;
    }
    return histogram;
}

FixedBins::FixedBins(Interval range, std::size_t bins, bool ofIntegers, bool holdsLastEdge)
    : m_histogram{.range = range,
                  .counts = std::vector<std::uint64_t>(bins),
                  .ofIntegers = ofIntegers,
                  .holdsLastEdge = holdsLastEdge}
{
    for (std::size_t i = 0; i <= bins; ++i)
        m_edges.push_back(m_histogram.edge(i));
}

template <typename T>
void FixedBins::add(std::span<const T> items)
{
    const std::size_t last = m_histogram.counts.size() - 1;
    const auto low = static_cast<double>(m_edges.front());
    const auto scale = static_cast<double>(static_cast<Number>(last + 1) / (m_edges.back() - m_edges.front()));
    for (const T item : items) {
        const auto value = static_cast<Number>(item);
        if (value < m_edges.front()) {
            ++m_histogram.below;
        } else if (value > m_edges.back() || (value == m_edges.back() && !m_histogram.holdsLastEdge)) {
            ++m_histogram.above;
        } else {
            // Arithmetic only guesses the bin. The edges themselves decide.
            const double guess = (static_cast<double>(item) - low) * scale;
            std::size_t bin = guess > 0 ? static_cast<std::size_t>(std::min(guess, static_cast<double>(last))) : 0;
            while (value < m_edges[bin])
                --bin;
            while (bin < last && value >= m_edges[bin + 1])
                ++bin;
            ++m_histogram.counts[bin];
        }
    }
}

template void FixedBins::add(std::span<const float>);
template void FixedBins::add(std::span<const double>);
template void FixedBins::add(std::span<const std::int64_t>);
template void FixedBins::add(std::span<const std::uint64_t>);

void FixedBins::merge(const FixedBins& other)
{
    std::ranges::transform(m_histogram.counts, other.m_histogram.counts, m_histogram.counts.begin(), std::plus());
    m_histogram.below += other.m_histogram.below;
    m_histogram.above += other.m_histogram.above;
}

} // namespace tensorscope
