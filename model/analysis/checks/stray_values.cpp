#include "model/analysis/checks/stray_values.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/summary/value_keys.h"
#include "model/data/notation.h"
#include "model/data/numbers.h"
#include "model/data/text.h"
#include <set>

namespace tensorscope {
namespace {

constexpr std::size_t mostDraws = 4096;
constexpr std::size_t fewestJudged = 100;

bool isUsualSentinel(double value)
{
    static const std::set<double> magnitudes = {99,
                                                999,
                                                999.9F,
                                                999.9,
                                                9999,
                                                99'999,
                                                999'999,
                                                9'999'999,
                                                99'999'999,
                                                999'999'999,
                                                32'767,
                                                32'768,
                                                65'535,
                                                0x1p31 - 1,
                                                0x1p31,
                                                0x1p32 - 1,
                                                0x1p63,
                                                std::numeric_limits<float>::max(),
                                                std::numeric_limits<double>::max()};
    return value == -1 || magnitudes.contains(std::abs(value));
}

double quantileOf(const std::vector<double>& sorted, double share)
{
    return sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1))];
}

/// `sorted` rises towards `extreme`. A sentinel stands further from the rest than they reach from end to end, or below
/// zero where nothing else is.
bool isSentinel(double extreme, std::vector<double> sorted, double sign)
{
    sorted.erase(std::ranges::lower_bound(sorted, extreme), sorted.end());
    if (sorted.size() < fewestJudged / 4)
        return false;
    const double gap = extreme - sorted.back();
    const double span = sorted.back() - quantileOf(sorted, 0.05);
    const bool isOnlyNegative = sign < 0 && extreme > 1 && sorted.back() <= 0;
    const bool isAmount = std::ranges::unique(sorted).begin() - sorted.begin() >= 4;
    return isAmount && (isOnlyNegative || gap > (extreme == 99 ? 4 : 1) * span);
}

/// Where the upper tail would end, and a good deal more, if it went on thinning out as it does from the 90th to the
/// 99th percentile. So a long tail is not taken for outliers.
double fenceAbove(const std::vector<double>& sorted, std::uint64_t count)
{
    const double median = quantileOf(sorted, 0.5);
    const double near = quantileOf(sorted, 0.9) - median;
    const double far = quantileOf(sorted, 0.99) - median;
    if (near <= 0)
        return HUGE_VAL;
    const double decades = std::log10(static_cast<double>(count) / 100) + 1.5;
    const double reach =
        std::max(50 * (quantileOf(sorted, 0.99) - quantileOf(sorted, 0.01)), far * std::pow(far / near, decades));
    const double step = std::pow(10, std::floor(std::log10(reach)) - 1);
    return std::ceil((median + reach) / step) * step;
}

/// As the column's type holds it, so that a filter with this number selects the same.
double heldBy(DType dtype, double value)
{
    if (isInteger(dtype))
        return std::ceil(value);
    return dtype == DType::Float32 ? static_cast<float>(value) : value;
}

} // namespace

void ValueSpread::add(const Column& column, std::span<const RecordOrigin> records)
{
    const DType dtype = column.dtype();
    if ((!isInteger(dtype) && dtype != DType::Float32 && dtype != DType::Float64) ||
        column.values().size != column.cellCount())
        return;
    std::size_t cell = 0;
    forEachBlock<double>(column.values(), [&](std::span<const double> block) {
        for (const double value : block) {
            const std::uint64_t lot = scrambled(records[column.rowOf(cell++)].number + 1);
            if (!std::isfinite(value))
                continue;
            m_min = std::min(m_min, value);
            m_max = std::max(m_max, value);
            if (lot <= m_highestLot)
                m_draws.push_back({lot, value});
        }
        m_count += block.size();
        thin();
    });
}

void ValueSpread::merge(const ValueSpread& other)
{
    m_count += other.m_count;
    m_min = std::min(m_min, other.m_min);
    m_max = std::max(m_max, other.m_max);
    m_highestLot = std::min(m_highestLot, other.m_highestLot);
    std::ranges::copy(other.m_draws, std::back_inserter(m_draws));
    std::erase_if(m_draws, [this](const Draw& draw) { return draw.lot > m_highestLot; });
    thin();
}

void ValueSpread::thin()
{
    while (m_draws.size() > mostDraws) {
        m_highestLot /= 2;
        std::erase_if(m_draws, [this](const Draw& draw) { return draw.lot > m_highestLot; });
    }
}

std::vector<StrayValues> ValueSpread::strays(const ColumnKey& column) const
{
    if (m_draws.size() < fewestJudged || m_min == m_max)
        return {};
    const std::string name = filterName(column.name);
    const auto textOf = [&column](double value) {
        return isInteger(column.dtype) ? wholeText(Number(value).floor()) : notation::numberText(value, column.dtype);
    };
    std::vector<double> values;
    std::ranges::transform(m_draws, std::back_inserter(values), &Draw::value);
    const auto towards = [&values](double sign) {
        std::vector<double> sorted = values;
        for (double& value : sorted)
            value *= sign;
        std::ranges::sort(sorted);
        return sorted;
    };
    std::vector<StrayValues> found;
    double sentinel = std::numeric_limits<double>::quiet_NaN();
    std::ranges::sort(values);
    // A common sentinel may have outliers beyond it.
    for (const auto& [extreme, sign] :
         {std::pair(m_min, -1.0), {m_max, 1.0}, {quantileOf(values, 0.005), -1.0}, {quantileOf(values, 0.995), 1.0}}) {
        const bool isRounded = isInteger(column.dtype) && std::abs(extreme) >= 0x1p53;
        if (!found.empty() || isRounded || !isUsualSentinel(extreme) ||
            !isSentinel(sign * extreme, towards(sign), sign))
            continue;
        sentinel = extreme;
        found.push_back(
            {"sentinel",
             fmt::format("{}, which lies apart from the rest and may stand for \"missing\"", rounded(sentinel)),
             fmt::format("{} == {}", name, textOf(sentinel)), [sentinel](double value) { return value == sentinel; }});
    }
    std::erase(values, sentinel);
    if (values.size() < fewestJudged)
        return found;
    const double low = -heldBy(column.dtype, fenceAbove(towards(-1), m_count));
    const std::vector<double> sorted = towards(1);
    const double high = heldBy(column.dtype, fenceAbove(sorted, m_count));
    std::vector<std::string> tests;
    if (m_min < low)
        tests.push_back(fmt::format("{} < {}", name, textOf(low)));
    if (m_max > high)
        tests.push_back(fmt::format("{} > {}", name, textOf(high)));
    if (tests.empty())
        return found;
    std::string where = bothFilters(fmt::format("{}", fmt::join(tests, " or ")),
                                    isFloat(column.dtype) ? fmt::format("not isinf({})", name) : "");
    where = bothFilters(where, std::isnan(sentinel) ? "" : fmt::format("{} != {}", name, textOf(sentinel)));
    found.push_back({"outlier",
                     fmt::format("a value far from the rest, nearly all of which lie from {} to {}",
                                 rounded(quantileOf(sorted, 0.01)), rounded(quantileOf(sorted, 0.99))),
                     where, [low, high, sentinel](double value) {
                         return std::isfinite(value) && value != sentinel && (value < low || value > high);
                     }});
    return found;
}

} // namespace tensorscope
