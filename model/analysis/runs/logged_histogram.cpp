#include "model/analysis/runs/logged_histogram.h"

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
    const double low = buckets.front().left;
    const double high = buckets.back().right > low ? buckets.back().right : low + std::max(1.0, std::abs(low));
    const std::size_t bins = std::min<std::size_t>(buckets.size(), 100);
    Histogram histogram{.range = {low, high}};
    for (std::uint64_t before = 0; histogram.counts.size() < bins;) {
        const std::size_t end = histogram.counts.size() + 1;
        const double edge =
            end == bins ? HUGE_VAL : std::lerp(low, high, static_cast<double>(end) / static_cast<double>(bins));
        const auto upTo = static_cast<std::uint64_t>(std::llround(countBelow(buckets, edge)));
        histogram.counts.push_back(upTo - std::exchange(before, upTo));
    }
    return histogram;
}

} // namespace tensorscope
