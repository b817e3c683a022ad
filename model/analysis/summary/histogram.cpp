#include "model/analysis/summary/histogram.h"

#include "model/analysis/summary/exact.h"

#include <cfloat>
#include <cmath>

namespace tensorscope {

namespace {

/// Multiples of 2^exponent.
template <typename T>
struct BinUnits {
    static constexpr int coarsest = std::is_integral_v<T> ? 65 : 1023;
    int exponent;

    Number unit() const
    {
        return std::is_integral_v<T> ? Number(std::scalbn(1.0, exponent)).floor() : std::scalbn(1.0, exponent);
    }

    absl::int128 multipleAtOrBelow(T value) const
    {
        if constexpr (std::is_integral_v<T>) {
            return absl::int128(value) >> exponent;
        } else {
            const auto multiple = static_cast<std::int64_t>(std::floor(std::scalbn(double{value}, -exponent)));
            return value < 0 && multiple == 0 ? -1 : multiple; // The quotient has underflowed.
        }
    }
};

/// The exponent of a unit that is no coarser than the bins will be.
template <typename T>
int finestExponent(T low, T high, std::size_t maxBins)
{
    if constexpr (std::is_integral_v<T>) {
        const double width = static_cast<double>(Number(high) - low) / static_cast<double>(maxBins);
        return width < 1 ? 0 : std::ilogb(width);
    } else {
        const double largest = std::max(std::abs(low), std::abs(high));
        if (largest == 0)
            return 0;
        using Limits = std::numeric_limits<T>;
        const int lastPlace = std::max(std::ilogb(largest) + 1, Limits::min_exponent) - Limits::digits;
        if (low == high) // One value gets a bin that can be seen.
            return std::max(lastPlace, std::ilogb(largest) - 3);
        const double halfWidth = (double{high} / 2 - double{low} / 2) / static_cast<double>(maxBins);
        return halfWidth == 0 ? lastPlace : std::clamp(std::ilogb(halfWidth) + 1, lastPlace, BinUnits<T>::coarsest);
    }
}

/// The buckets from the first that is not below `multiple`.
template <typename T>
std::span<const Bucket<T>> bucketsFrom(std::span<const Bucket<T>> buckets, BinUnits<T> units, absl::int128 multiple)
{
    const Number edge = Number(multiple) * units.unit();
    const auto isBelow = [&edge](const Bucket<T>& bucket) { return bucket.high < edge; };
    return {std::ranges::partition_point(buckets, isBelow), buckets.end()};
}

template <typename T>
bool cutsABucket(const Buckets<T>& buckets, BinUnits<T> units, absl::int128 first, absl::int128 last)
{
    for (absl::int128 multiple = first; multiple <= last + 1; ++multiple) {
        const std::span<const Bucket<T>> above = bucketsFrom<T>(buckets, units, multiple);
        if (!above.empty() && above.front().low < Number(multiple) * units.unit())
            return true;
    }
    return false;
}

template <typename T>
std::uint64_t totalOf(std::span<const Bucket<T>> buckets)
{
    std::uint64_t total = 0;
    for (const Bucket<T>& bucket : buckets)
        total += bucket.count;
    return total;
}

} // namespace

Number Histogram::edge(std::size_t index) const
{
    if (alignment) {
        const Number multiple = alignment->first + index * alignment->stride;
        return std::clamp<Number>(multiple * alignment->unit, -DBL_MAX, DBL_MAX);
    }
    const std::size_t bins = counts.size();
    Exact weighted;
    weighted.addProduct({range.low, bins - index});
    weighted.addProduct({range.high, index});
    const Number nearest = weighted.dividedBy(Exact(bins));
    if (!ofIntegers || nearest != nearest.floor() || nearest.abs() > 0x1p64)
        return nearest;
    // Where doubles are further apart than integers, rounding to one could move an edge past its neighbour.
    weighted.addProduct({-nearest, bins});
    return nearest.floor() + (nearest.abs() < 0x1p53 ? 0 : Number(weighted.dividedBy(Exact(bins))).ceil());
}

template <typename T>
Histogram Histogram::fromBuckets(const Buckets<T>& buckets, T low, T high, std::size_t maxBins)
{
    BinUnits<T> units{finestExponent(low, high, maxBins)};
    for (; units.exponent < BinUnits<T>::coarsest; ++units.exponent) {
        const absl::int128 first = units.multipleAtOrBelow(low);
        const absl::int128 last = units.multipleAtOrBelow(high);
        // However wide they are, aligned bins on both sides of zero are two.
        const bool areFewEnough = last - first < maxBins || (first == -1 && last == 0);
        if (areFewEnough && !cutsABucket(buckets, units, first, last))
            break;
    }
    const absl::int128 first = units.multipleAtOrBelow(low);
    const auto multiples = static_cast<std::size_t>(units.multipleAtOrBelow(high) - first) + 1;
    const std::size_t stride = (multiples + maxBins - 1) / maxBins;
    Histogram histogram{.counts = std::vector<std::uint64_t>((multiples + stride - 1) / stride),
                        .ofIntegers = std::is_integral_v<T>,
                        .alignment = Alignment{units.unit(), first, stride}};
    histogram.range = {histogram.edge(0), histogram.edge(histogram.counts.size())};

    std::span<const Bucket<T>> rest = buckets;
    const auto takeUpTo = [&](std::size_t edge) {
        const std::size_t count = rest.size() - bucketsFrom(rest, units, first + edge * stride).size();
        const std::uint64_t total = totalOf(rest.first(count));
        rest = rest.subspan(count);
        return total;
    };
    histogram.below = takeUpTo(0);
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
        histogram.counts[bin] = takeUpTo(bin + 1);
    histogram.above = totalOf(rest);
    histogram.holdsLastEdge = rest.empty();
    return histogram;
}

template Histogram Histogram::fromBuckets(const Buckets<float>&, float, float, std::size_t);
template Histogram Histogram::fromBuckets(const Buckets<double>&, double, double, std::size_t);
template Histogram Histogram::fromBuckets(const Buckets<std::int64_t>&, std::int64_t, std::int64_t, std::size_t);
template Histogram Histogram::fromBuckets(const Buckets<std::uint64_t>&, std::uint64_t, std::uint64_t, std::size_t);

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
void FixedBins::add(std::span<const T> items, std::uint64_t times)
{
    const std::size_t last = m_histogram.counts.size() - 1;
    const auto low = static_cast<double>(m_edges.front());
    const auto scale = static_cast<double>(last + 1) / static_cast<double>(m_edges.back() - m_edges.front());
    for (const T item : items) {
        const auto value = static_cast<Number>(item);
        if (value < m_edges.front()) {
            m_histogram.below += times;
        } else if (value > m_edges.back() || (value == m_edges.back() && !m_histogram.holdsLastEdge)) {
            m_histogram.above += times;
        } else {
            // Arithmetic only guesses the bin. The edges themselves decide.
            const double guess = (static_cast<double>(item) - low) * scale;
            std::size_t bin = guess > 0 ? static_cast<std::size_t>(std::min(guess, static_cast<double>(last))) : 0;
            while (value < m_edges[bin])
                --bin;
            while (bin < last && value >= m_edges[bin + 1])
                ++bin;
            m_histogram.counts[bin] += times;
        }
    }
}

template void FixedBins::add(std::span<const float>, std::uint64_t);
template void FixedBins::add(std::span<const double>, std::uint64_t);
template void FixedBins::add(std::span<const std::int64_t>, std::uint64_t);
template void FixedBins::add(std::span<const std::uint64_t>, std::uint64_t);

void FixedBins::merge(const FixedBins& other)
{
    std::ranges::transform(m_histogram.counts, other.m_histogram.counts, m_histogram.counts.begin(), std::plus());
    m_histogram.below += other.m_histogram.below;
    m_histogram.above += other.m_histogram.above;
}

} // namespace tensorscope
