#include "model/analysis/records/column_movement.h"

#include "model/analysis/records/column_distance.h"
#include "model/analysis/summary/summary_text.h"
#include "model/analysis/summary/value_keys.h"
#include "model/data/text.h"
#include "model/data/timestamps.h"

namespace tensorscope {
namespace {

double gapOfShares(std::uint64_t inA, const Summary& a, std::uint64_t inB, const Summary& b)
{
    return std::abs(shareOf(inA, a.values) - shareOf(inB, b.values));
}

/// Nothing if the summary does not say.
std::optional<std::uint64_t> countOf(const CommonValue& value, const Summary& summary)
{
    if (summary.numbers) {
        const Buckets<Number>& buckets = summary.numbers->distribution;
        const auto found = std::ranges::lower_bound(buckets, value.number, std::less(), &Bucket<Number>::high);
        if (found == buckets.end() || found->low > value.number)
            return 0;
        return found->isOneValue() ? std::optional(found->count) : std::nullopt;
    }
    const CountFigures& counts = summary.counts.value();
    if (const auto found = counts.distribution.find(keyOfString(value.text)); found != counts.distribution.end())
        return found->second;
    if (const auto found = std::ranges::find(counts.commonest, value.text, &CommonValue::text);
        found != counts.commonest.end())
        return found->count;
    return counts.isExact && value.size == value.text.size() ? std::optional<std::uint64_t>(0) : std::nullopt;
}

std::string movementOfClasses(const Summary& a, const Summary& b, const IdNames* names)
{
    std::string text = "its rarer values differ";
    double widest = 0.005;
    for (const Summary* summary : {&a, &b}) {
        for (const CommonValue& value : summary->counts.value().commonest) {
            const std::optional<std::uint64_t> inA = countOf(value, a);
            const std::optional<std::uint64_t> inB = countOf(value, b);
            if (!inA || !inB || gapOfShares(*inA, a, *inB, b) <= widest)
                continue;
            widest = gapOfShares(*inA, a, *inB, b);
            text = fmt::format("{} is {}, then {}", commonValueText(value, a.dtype, names), percentage(*inA, a.values),
                               percentage(*inB, b.values));
        }
    }
    return text;
}

/// The share of a side's values that lie between two others, which says how much it means that a quantile has moved.
double shareBetween(const Summary& summary, const Number& one, const Number& other)
{
    std::uint64_t count = 0;
    for (const Bucket<Number>& bucket : summary.numbers.value().distribution)
        count += bucket.low > std::min(one, other) && bucket.low <= std::max(one, other) ? bucket.count : 0;
    return shareOf(count, summary.values);
}

std::string movementOfNumbers(const Summary& a, const Summary& b, bool areTimes)
{
    const NumberFigures& ofA = a.numbers.value();
    const NumberFigures& ofB = b.numbers.value();
    std::string text = fmt::format("mean {}, then {}", rounded(ofA.mean), rounded(ofB.mean));
    double widest = 0;
    const auto offer = [&](double gap, std::string_view what, const std::string& before, const std::string& after) {
        if (gap > 1.5 * widest && before != after) { // The plainer ones come first, and keep a near tie.
            widest = gap;
            text = fmt::format("{} {}, then {}", what, before, after);
        }
    };
    offer(gapOfShares(ofA.nan, a, ofB.nan, b), "NaN in", percentage(ofA.nan, a.values), percentage(ofB.nan, b.values));
    offer(gapOfShares(ofA.infinite, a, ofB.infinite, b), "infinite in", percentage(ofA.infinite, a.values),
          percentage(ofB.infinite, b.values));
    offer(gapOfShares(ofA.zeros, a, ofB.zeros, b), "zero in", percentage(ofA.zeros, a.values),
          percentage(ofB.zeros, b.values));
    const auto textOf = [areTimes](const Number& value) {
        return areTimes ? timestampText(value).substr(0, 10) : rounded(value);
    };
    constexpr auto quantiles = std::to_array<std::pair<std::size_t, std::string_view>>({{3, "median"},
                                                                                        {4, "upper quartile"},
                                                                                        {2, "lower quartile"},
                                                                                        {5, "95th percentile"},
                                                                                        {1, "5th percentile"},
                                                                                        {6, "99th percentile"},
                                                                                        {0, "1st percentile"}});
    for (const auto& [index, name] :
         std::span(quantiles).first(ofA.finite > 0 && ofB.finite > 0 ? quantiles.size() : 0)) {
        const Number& before = ofA.quantiles.at(index);
        const Number& after = ofB.quantiles.at(index);
        offer(std::min({shareBetween(a, before, after), shareBetween(b, before, after), 0.5}) +
                  (before == after ? 0 : 0.01),
              name, textOf(before), textOf(after));
    }
    return text;
}

} // namespace

std::string movementBetween(const Summary& a, const Summary& b, const ColumnHint& hint)
{
    if (a.values == 0 || b.values == 0)
        return a.values == 0 ? "no values, then some" : "some values, then none";
    constexpr std::uint64_t fewClasses = 12;
    if (a.counts && b.counts &&
        (!a.numbers || hint.names || std::max(a.counts->distinct, b.counts->distinct) <= fewClasses))
        return movementOfClasses(a, b, hint.names.get());
    return a.numbers && b.numbers ? movementOfNumbers(a, b, hint.isTime) : "";
}

} // namespace tensorscope
