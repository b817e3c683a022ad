#include "model/analysis/summary/number_summary.h"

#include "model/analysis/simd/reductions.h"

#include <cmath>

namespace tensorscope {
namespace {

Moments momentsOf(std::size_t count, Number origin, Number sum, Number sumOfSquares)
{
    const Number mean = sum / static_cast<Number>(count);
    return {count, origin, mean, std::max<Number>(0, sumOfSquares - sum * mean)};
}

const Bucket& bucketAtShare(std::span<const Bucket> buckets, std::uint64_t total, double share)
{
    auto rank = static_cast<std::uint64_t>(share * static_cast<double>(total - 1) + 0.5);
    for (const Bucket& bucket : buckets) {
        if (rank < bucket.count)
            return bucket;
        rank -= bucket.count;
    }
    return buckets.back();
}

/// The range without far outliers, if those would squeeze everything else into a few bins.
std::optional<Interval> bulkRange(std::span<const Bucket> buckets, const NumberFigures& figures)
{
    const double tail = std::clamp(1.0 / static_cast<double>(figures.finite), 0.005, 0.05);
    const Number low = bucketAtShare(buckets, figures.finite, tail).low;
    const Number high = bucketAtShare(buckets, figures.finite, 1 - tail).low;
    if (low == high || figures.max - figures.min < 6 * (high - low))
        return std::nullopt;
    const Number reach = (high - low) / 2;
    Interval range{low, high};
    for (const Bucket& bucket : buckets) {
        if (bucket.low >= low - reach && bucket.low <= high + reach)
            range = {std::min(range.low, bucket.low), std::max(range.high, bucket.low)};
    }
    return range;
}

} // namespace

void Moments::merge(const Moments& other)
{
    if (count == 0)
        *this = other;
    else if (other.count > 0) {
        const Number distance = (other.origin - origin) + (other.mean - mean);
        const Number share = static_cast<Number>(other.count) / static_cast<Number>(count + other.count);
        squaredDeviations += other.squaredDeviations + distance * distance * static_cast<Number>(count) * share;
        mean += distance * share;
        count += other.count;
    }
}

template <typename T>
NumberSummary<T>::NumberSummary(const SummaryOptions& options) : m_buckets(options.bins)
{
    if (options.range)
        m_fixed.emplace(*options.range, options.bins, std::is_integral_v<T>, options.holdsLastEdge);
}

template <typename T>
void NumberSummary<T>::add(std::span<const T> items)
{
    if (addIfOrdinary(items)) [[likely]]
        return;
    std::array<T, numberBlockSize> storage;
    std::size_t kept = 0;
    for (const T item : items) {
        storage[kept] = item;
        kept += std::isfinite(item) ? 1 : 0;
        m_nan += std::isnan(item) ? 1 : 0;
        m_infinite += std::isinf(item) ? 1 : 0;
    }
    if (const std::span<const T> finite(storage.data(), kept); !addIfOrdinary(finite))
        addExtreme(finite);
}

/// False, with nothing added, if an item is not finite or doubles cannot hold the sums.
template <typename T>
bool NumberSummary<T>::addIfOrdinary(std::span<const T> items)
{
    if constexpr (!std::is_unsigned_v<T>) {
        if (items.empty())
            return true;
        const simd::BlockSums<T> sums = simd::sumBlock(items);
        if (!std::isfinite(sums.sumOfSquares) || (sums.sumOfSquares < 1e-250 && sums.min != sums.max))
            return false;
        m_zeros += sums.zeros;
        m_moments.merge(momentsOf(items.size(), items.front(), sums.sum, sums.sumOfSquares));
        count(items, sums.min, sums.max);
        return true;
    }
    return items.empty();
}

template <typename T>
void NumberSummary<T>::addExtreme(std::span<const T> items)
{
    const auto origin = static_cast<Number>(items.front());
    Number sum = 0;
    Number sumOfSquares = 0;
    for (const T item : items) {
        const Number offset = static_cast<Number>(item) - origin;
        sum += offset;
        sumOfSquares += offset * offset;
    }
    m_zeros += std::ranges::count(items, T{0});
    m_moments.merge(momentsOf(items.size(), origin, sum, sumOfSquares));
    const auto [min, max] = std::ranges::minmax(items);
    count(items, min, max);
}

template <typename T>
void NumberSummary<T>::count(std::span<const T> items, T min, T max)
{
    m_buckets.add(items, min, max);
    if (m_fixed)
        m_fixed->add(items);
}

template <typename T>
void NumberSummary<T>::merge(const NumberSummary& other)
{
    m_nan += other.m_nan;
    m_infinite += other.m_infinite;
    m_zeros += other.m_zeros;
    m_moments.merge(other.m_moments);
    m_buckets.merge(other.m_buckets);
    if (m_fixed && other.m_fixed)
        m_fixed->merge(*other.m_fixed);
}

template <typename T>
NumberFigures NumberSummary<T>::figures(const SummaryOptions& options) const
{
    NumberFigures figures{.nan = m_nan, .infinite = m_infinite, .zeros = m_zeros, .finite = m_moments.count};
    figures.hasFixedRange = m_fixed.has_value();
    if (m_fixed)
        figures.histogram = m_fixed->histogram();
    if (figures.finite == 0)
        return figures;
    const auto count = static_cast<Number>(figures.finite);
    // Which of the two zeros the vector code met first must not show.
    figures.min = static_cast<Number>(m_buckets.min()) + 0;
    figures.max = static_cast<Number>(m_buckets.max()) + 0;
    figures.mean = m_moments.origin + m_moments.mean;
    figures.deviation = std::sqrt(m_moments.squaredDeviations / count);
    figures.norm = std::sqrt(m_moments.squaredDeviations + figures.mean * figures.mean * count);

    std::vector<Bucket> buckets = m_buckets.buckets();
    for (std::size_t i = 0; i < quantileShares.size(); ++i) {
        const Bucket& bucket = bucketAtShare(buckets, figures.finite, quantileShares[i]);
        const bool isLastValue = &bucket == &buckets.back() && bucket.count == 1;
        figures.quantiles[i] = isLastValue ? figures.max : std::max(bucket.low, figures.min);
        figures.quantilesAreExact &=
            figures.min == figures.max || (std::is_integral_v<T> && bucket.high - bucket.low == 1);
    }
    if (!m_fixed) {
        figures.histogram =
            Histogram::fromBuckets(buckets, {figures.min, figures.max}, options.bins, std::is_integral_v<T>);
        if (const std::optional<Interval> bulk = bulkRange(buckets, figures))
            figures.bulk = Histogram::fromBuckets(buckets, *bulk, options.bins, std::is_integral_v<T>);
    }
    if (options.keepsDistribution)
        figures.distribution = std::move(buckets);
    return figures;
}

template class NumberSummary<float>;
template class NumberSummary<double>;
template class NumberSummary<std::int64_t>;
template class NumberSummary<std::uint64_t>;

} // namespace tensorscope
