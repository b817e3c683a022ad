#include "model/analysis/logs/logged_histogram.h"

#include <cmath>

namespace tensorscope {
namespace {

double countBelow(std::span<const LoggedBucket> buckets, double edge)
{
    double count = 0;
    for (const LoggedBucket& bucket : buckets) {
        if (edge > bucket.left)
            count += edge >= bucket.right ? bucket.count
                                          : bucket.count * (edge - bucket.left) / (bucket.right - bucket.left);
    }
    return count;
}

/// Shares the buckets out among even bins by their overlap.
Histogram sharedOut(std::span<const LoggedBucket> buckets, Interval range, std::size_t bins)
{
    const auto upTo = [&buckets](double edge) {
        return static_cast<std::uint64_t>(std::llround(countBelow(buckets, edge)));
    };
    const auto low = static_cast<double>(range.low);
    const auto high = static_cast<double>(range.high);
    Histogram histogram{.range = range, .below = upTo(low)};
    std::uint64_t before = histogram.below;
    for (std::size_t end = 1; end <= bins; ++end) {
        const double edge = end == bins ? std::nextafter(high, HUGE_VAL)
                                        : std::lerp(low, high, static_cast<double>(end) / static_cast<double>(bins));
        const std::uint64_t count = upTo(edge);
        histogram.counts.push_back(count - before);
        before = count;
    }
    histogram.above = upTo(HUGE_VAL) - before;
    return histogram;
}

Interval rangeOfBuckets(std::span<const LoggedBucket> buckets)
{
    const double low = buckets.front().left;
    return {low, buckets.back().right > low ? buckets.back().right : low + std::max(1.0, std::abs(low))};
}

} // namespace

std::vector<LoggedBucket> loggedBuckets(const Array& rows)
{
    const Shape& shape = rows.layout.shape;
    if (rows.dtype() != DType::Float64 || shape.size() != 2 || shape[1] != 3 || rows.values.size == 0)
        return {};
    const std::span items = rows.values.as<double>();
    std::vector<LoggedBucket> buckets;
    for (std::size_t i = 0; i + 2 < items.size(); i += 3) {
        const LoggedBucket bucket{items[i], items[i + 1], items[i + 2]};
        const bool follows = buckets.empty() || bucket.left == buckets.back().right;
        const bool isCount = bucket.count >= 0 && bucket.count < 0x1p40;
        if (!follows || !isCount || !std::isfinite(bucket.right - bucket.left) || bucket.right < bucket.left)
            return {};
        buckets.push_back(bucket);
    }
    return buckets;
}

std::optional<Histogram> loggedHistogram(const Array& rows)
{
    const std::vector<LoggedBucket> buckets = loggedBuckets(rows);
    if (buckets.empty())
        return std::nullopt;
    return sharedOut(buckets, rangeOfBuckets(buckets), std::min<std::size_t>(buckets.size(), 100));
}

std::vector<std::vector<Ridge>> loggedRidges(std::span<const SeriesPtr> series, Progress& progress)
{
    std::vector<std::vector<Ridge>> ridges;
    std::vector<std::vector<LoggedBucket>> allBuckets;
    std::vector<Interval> ranges;
    for (const SeriesPtr& each : series) {
        ridges.emplace_back();
        for (const std::size_t i : spreadPositions(each->moments.size(), mostRidges)) {
            const Record record = each->places[i].read(progress);
            const Array* rows = record.find(each->column());
            if (!rows || rows->dtype() != DType::Float64)
                continue;
            const std::vector<LoggedBucket>& buckets = allBuckets.emplace_back(loggedBuckets(*rows));
            ridges.back().push_back(
                {static_cast<double>(each->moments[i].step), {}, buckets.empty() ? Ridge::uncounted : 0});
            if (!buckets.empty() && buckets.back().right > buckets.front().left)
                ranges.push_back(rangeOfBuckets(buckets));
        }
    }
    for (const std::vector<LoggedBucket>& buckets : allBuckets) {
        if (ranges.empty() && !buckets.empty())
            ranges.push_back(rangeOfBuckets(buckets));
    }
    const Interval range = commonRange(ranges);
    auto buckets = allBuckets.begin();
    for (std::vector<Ridge>& ofRun : ridges) {
        for (Ridge& ridge : ofRun)
            ridge.histogram = sharedOut(*buckets++, range, 60);
    }
    return ridges;
}

} // namespace tensorscope
