#include "model/analysis/summary/bulk_range.h"

#include "model/data/number.h"

#include <algorithm>
#include <span>

namespace tensorscope {
namespace {

template <typename T>
using BucketRun = std::span<const Bucket<T>>;

/// Halved, so that it cannot overflow.
template <typename T>
double halfDistance(T low, T high)
{
    return std::is_integral_v<T> ? static_cast<double>(Number(high) - low) / 2
                                 : static_cast<double>(high) / 2 - static_cast<double>(low) / 2;
}

template <typename T>
double halfWidth(BucketRun<T> run)
{
    return halfDistance(run.front().low, run.back().low);
}

template <typename T>
BucketRun<T> withoutTails(BucketRun<T> run, std::uint64_t total, double share)
{
    const auto tail = static_cast<std::uint64_t>(share * static_cast<double>(total - 1) + 0.5);
    for (std::uint64_t left = tail; run.size() > 1 && run.front().count <= left; run = run.subspan(1))
        left -= run.front().count;
    for (std::uint64_t left = tail; run.size() > 1 && run.back().count <= left; run = run.first(run.size() - 1))
        left -= run.back().count;
    return run;
}

/// A sentinel such as -999 is one value far from the rest, and may be any share of them.
template <typename T>
BucketRun<T> withoutSentinels(BucketRun<T> run)
{
    constexpr std::size_t mostOnASide = 2;
    constexpr double farness = 5;
    BucketRun<T> best = run;
    for (std::size_t below = 0; below <= mostOnASide; ++below) {
        for (std::size_t above = 0; above <= mostOnASide && below + above + 2 <= run.size(); ++above) {
            const BucketRun<T> inner = run.subspan(below, run.size() - below - above);
            const double reach = farness * halfWidth(inner);
            const bool isApartBelow = below == 0 || halfDistance(run[below - 1].high, inner.front().low) > reach;
            const bool isApartAbove =
                above == 0 || halfDistance(inner.back().high, run.last(above).front().low) > reach;
            const bool areSingle = std::ranges::all_of(run.first(below), &Bucket<T>::isOneValue) &&
                                   std::ranges::all_of(run.last(above), &Bucket<T>::isOneValue);
            if (isApartBelow && isApartAbove && areSingle && inner.size() < best.size() && inner.size() > below + above)
                best = inner;
        }
    }
    return best;
}

} // namespace

template <typename T>
std::optional<std::pair<T, T>> bulkRange(const Buckets<T>& buckets, std::uint64_t total)
{
    const double tail = std::clamp(1.0 / static_cast<double>(total), 0.005, 0.05);
    BucketRun<T> core = withoutSentinels(withoutTails<T>(buckets, total, tail));
    const BucketRun<T> middle = withoutTails(core, total, 0.05);
    if (middle.size() > 1 && halfWidth(core) > 50 * halfWidth(middle))
        core = middle;
    if (core.size() == 1 || halfDistance(buckets.front().low, buckets.back().high) < 6 * halfWidth(core))
        return std::nullopt;

    const double reach = halfWidth(core) / 2;
    const auto isFarBelow = [&](const Bucket<T>& bucket) { return halfDistance(bucket.low, core.front().low) > reach; };
    const auto isNotFarAbove = [&](const Bucket<T>& bucket) {
        return halfDistance(core.back().low, bucket.low) <= reach;
    };
    return std::pair(std::ranges::partition_point(buckets, isFarBelow)->low,
                     std::prev(std::ranges::partition_point(buckets, isNotFarAbove))->high);
}

template std::optional<std::pair<float, float>> bulkRange(const Buckets<float>&, std::uint64_t);
template std::optional<std::pair<double, double>> bulkRange(const Buckets<double>&, std::uint64_t);
template std::optional<std::pair<std::int64_t, std::int64_t>> bulkRange(const Buckets<std::int64_t>&, std::uint64_t);
template std::optional<std::pair<std::uint64_t, std::uint64_t>> bulkRange(const Buckets<std::uint64_t>&, std::uint64_t);

} // namespace tensorscope
