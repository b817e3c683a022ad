#include "model/analysis/summary/number_summary.h"

#include "model/analysis/summary/bulk_range.h"

namespace tensorscope {
namespace {

template <typename T>
typename NumberCounts<T>::Limits limitsFor(DType dtype, const SummaryOptions& options)
{
    // With fewer bits, a bell curve that just reaches zero would need a second pass.
    const int precision = std::max(8, static_cast<int>(std::bit_width(options.bins - 1)));
    if (isInteger(dtype))
        return {.precision = precision};
    if (widthOf(dtype) <= 2)
        return {.precision = dtype == DType::Float16 ? 10 : 7, .isPrecisionFull = true};
    return {.keptValues = mostExactValues, .differentValues = mostExactFloats, .precision = precision};
}

/// The bucket of zero also stands for the tiniest numbers, and would seem to need a closer look.
template <typename T>
void setZerosApart(Buckets<T>& buckets, std::uint64_t zeros)
{
    const auto bucket = std::ranges::lower_bound(buckets, T{0}, {}, &Bucket<T>::high);
    if (zeros == 0 || bucket == buckets.end() || bucket->low != 0 || bucket->isOneValue())
        return;
    if (bucket->count == zeros) {
        bucket->high = 0;
        return;
    }
    *bucket = {std::numeric_limits<T>::denorm_min(), bucket->high, bucket->count - zeros};
    buckets.insert(bucket, {0, 0, zeros});
}

/// By NumPy's "inverted_cdf", rounding included.
template <typename T>
void findQuantiles(const Buckets<T>& buckets, NumberFigures& figures)
{
    auto bucket = buckets.begin();
    std::uint64_t before = 0;
    for (std::size_t i = 0; i < quantileShares.size(); ++i) {
        const double position = static_cast<double>(figures.finite) * quantileShares[i];
        const auto rank = static_cast<std::uint64_t>(std::ceil(position));
        for (; before + bucket->count < rank && bucket + 1 != buckets.end(); ++bucket)
            before += bucket->count;
        figures.quantiles[i] = bucket->low;
        figures.quantilesAreExact &= bucket->isOneValue();
    }
}

} // namespace

template <typename T>
NumberSummary<T>::NumberSummary(DType dtype, const SummaryOptions& options)
{
    if (options.range)
        m_fixed.emplace(*options.range, options.bins, std::is_integral_v<T>, options.holdsLastEdge);
    if (options.hasDistribution && !(isInteger(dtype) && widthOf(dtype) <= 2))
        m_counts.emplace(limitsFor<T>(dtype, options));
}

template <typename T>
void NumberSummary<T>::add(std::span<const T> items)
{
    if (addIfFinite(items)) [[likely]]
        return;
    std::array<T, numberBlockSize> finite;
    std::size_t kept = 0;
    for (const T item : items) {
        finite[kept] = item;
        kept += std::isfinite(item) ? 1 : 0;
        m_nan += std::isnan(item) ? 1 : 0;
        m_infinite += std::isinf(item) ? 1 : 0;
        m_negativeInfinite += item < std::numeric_limits<T>::lowest() ? 1 : 0;
    }
    addIfFinite(std::span(finite).first(kept));
}

template <typename T>
bool NumberSummary<T>::addIfFinite(std::span<const T> items)
{
    if (items.empty())
        return true;
    const auto range = m_moments.addIfFinite(items);
    if (!range)
        return false;
    if (m_counts)
        m_counts->add(items, range->min, range->max);
    if (m_fixed)
        m_fixed->add(items);
    return true;
}

template <typename T>
void NumberSummary<T>::addSpread(T low, T high, std::uint64_t count)
{
    // They stand at the middles of equal parts.
    const std::uint64_t parts = std::min<std::uint64_t>(count, 4);
    for (std::uint64_t part = 0; part < parts; ++part) {
        const double share = (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
        const auto value = static_cast<T>(std::lerp(static_cast<double>(low), static_cast<double>(high), share));
        const std::uint64_t times = count * (part + 1) / parts - count * part / parts;
        m_moments.addRepeated(value, times);
        if (m_counts)
            m_counts->addRepeated(value, times);
        if (m_fixed)
            m_fixed->add(std::span(&value, 1), times);
    }
    if (count > 0)
        m_moments.cover({low, high});
}

template <typename T>
void NumberSummary<T>::merge(const NumberSummary& other)
{
    m_nan += other.m_nan;
    m_infinite += other.m_infinite;
    m_negativeInfinite += other.m_negativeInfinite;
    m_moments.merge(other.m_moments);
    if (m_counts && other.m_counts)
        m_counts->merge(*other.m_counts);
    if (m_fixed && other.m_fixed)
        m_fixed->merge(*other.m_fixed);
}

template <typename T>
Buckets<T> NumberSummary<T>::buckets() const
{
    Buckets<T> all = m_counts ? m_counts->buckets() : Buckets<T>();
    if constexpr (std::is_floating_point_v<T>)
        setZerosApart(all, m_moments.zeros());
    return all;
}

template <typename T>
NumberFigures NumberSummary<T>::figures(const Buckets<T>& buckets, const SummaryOptions& options) const
{
    NumberFigures figures{.nan = m_nan,
                          .infinite = m_infinite,
                          .negativeInfinite = m_negativeInfinite,
                          .zeros = m_moments.zeros(),
                          .finite = m_moments.count()};
    figures.hasFixedRange = m_fixed.has_value();
    if (m_fixed)
        figures.histogram = m_fixed->histogram();
    if (figures.finite == 0)
        return figures;

    const auto [min, max] = m_moments.range();
    figures.min = min;
    figures.max = max;
    figures.mean = m_moments.mean();
    figures.deviation = m_moments.deviation();
    figures.norm = m_moments.norm();
    if (buckets.empty())
        return figures;

    findQuantiles(buckets, figures);
    if (!m_fixed) {
        figures.histogram = Histogram::fromBuckets(buckets, min, max, options.bins);
        if (const auto bulk = bulkRange(buckets, figures.finite))
            figures.bulk = Histogram::fromBuckets(buckets, bulk->first, bulk->second, options.bins);
    }
    if (options.keepsDistribution) {
        for (const Bucket<T>& bucket : buckets)
            figures.distribution.push_back({bucket.low, bucket.high, bucket.count});
    }
    return figures;
}

template class NumberSummary<float>;
template class NumberSummary<double>;
template class NumberSummary<std::int64_t>;
template class NumberSummary<std::uint64_t>;

} // namespace tensorscope
