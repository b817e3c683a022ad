#include "model/query/filter/filter_writing.h"

#include "model/analysis/checks/finding.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/query/filter/value_list.h"

#include <cmath>

namespace tensorscope {
namespace {

/// A filter rounds its numbers to the column's type, which can move one across an edge. So the edge is rounded here,
/// and the comparison chosen to keep the same values on each side.
std::string boundOf(const std::string& subject, DType dtype, Number edge, bool isLower, bool includesEdge)
{
    const Number nearest = isInteger(dtype) ? edge.round() : roundedToType(edge, dtype);
    const bool includes = nearest == edge ? includesEdge : (nearest > edge) == isLower;
    const bool fitsType = isFloat(dtype) && nearest.abs() <= std::numeric_limits<float>::max();
    const std::string number =
        isInteger(dtype) ? wholeText(nearest) : notation::numberText(nearest, fitsType ? dtype : DType::Float64);
    return fmt::format("{} {}{} {}", subject, isLower ? '>' : '<', includes ? "=" : "", number);
}

std::string filterForCommonValue(const ColumnKey& column, Measure measure, const CommonValue& value)
{
    const std::string subject = measureExpression(column.name, measure);
    if (measure != Measure::Values || column.dtype != DType::String)
        return fmt::format("{} == {}", subject, wholeText(value.number));
    if (value.size == value.text.size())
        return fmt::format("{} == {}", subject, filterString(value.text));
    // Only the start of a long value is kept, so this is what can be said of it.
    return fmt::format("any(size({0}) == {1} and {0} >= {2} and {0} < {3})", subject, value.size,
                       filterString(value.text), filterString(value.text + "\xff\xff\xff\xff"));
}

} // namespace

std::string filterForBins(const ColumnKey& column, Measure measure, const Histogram& histogram, int first, int last)
{
    const std::string subject = measureExpression(column.name, measure);
    const DType dtype = measure == Measure::Values ? column.dtype : DType::Int64;
    const int bins = static_cast<int>(histogram.counts.size());
    std::vector<std::string> tests;
    if (first >= 0)
        tests.push_back(boundOf(subject, dtype, histogram.edge(first), true, first < bins || !histogram.holdsLastEdge));
    if (last < bins)
        tests.push_back(
            boundOf(subject, dtype, histogram.edge(last + 1), false, last == bins - 1 && histogram.holdsLastEdge));
    if ((first < 0 || last >= bins) && !isInteger(dtype))
        tests.push_back(fmt::format("not isinf({0}) and not isnan({0})", subject));
    if (measure == Measure::Lengths || tests.empty())
        tests.push_back(fmt::format("not missing({})", filterName(column.name)));
    const std::string all = fmt::format("{}", fmt::join(tests, " and "));
    return measure == Measure::Lengths || tests.size() == 1 ? all : fmt::format("any({})", all);
}

std::string filterForBox(const BoxSide& across, const BoxSide& up)
{
    const auto testOf = [](const BoxSide& side) {
        const double reach = std::max(std::abs(side.low), std::abs(side.high));
        const double ratio = side.high > side.low ? reach / (side.high - side.low) : 1;
        const int digits = std::clamp(static_cast<int>(std::log10(ratio)) + 3,
                                      reach >= 1e3 && reach < 1e15 ? static_cast<int>(std::log10(reach)) + 1 : 3, 17);
        return fmt::format("{0} >= {1:.{3}g} and {0} <= {2:.{3}g}", filterName(side.column), side.low, side.high,
                           digits);
    };
    return fmt::format("any({} and {})", testOf(across), testOf(up));
}

std::string filterForItem(const std::string& column, Values values, std::size_t index)
{
    const std::string name = filterName(column);
    if (values.dtype == DType::String)
        return fmt::format("{} == {}", name, filterString(values.strings()[index]));
    const Number value = numberAt(values, index);
    if (value.isInfinite())
        return fmt::format("any(isinf({0}) and {0} {1} 0)", name, value > 0 ? '>' : '<');
    return value.isNan() ? fmt::format("isnan({})", name)
                         : fmt::format("{} == {}", name, notation::numberText(value, values.dtype));
}

std::string filterForCommonValues(const ColumnKey& column, Measure measure, std::span<const CommonValue> values)
{
    std::vector<std::string> tests;
    for (const CommonValue& value : values)
        tests.push_back(filterForCommonValue(column, measure, value));
    return fmt::format("{}", fmt::join(tests, " or "));
}

std::string measureExpression(const std::string& column, Measure measure)
{
    const std::string name = filterName(column);
    return measure == Measure::Values ? name
                                      : fmt::format("{}({})", measure == Measure::Lengths ? "len" : "size", name);
}

std::string filterForRecords(std::span<const RecordRange> ranges)
{
    std::vector<RecordNumber> singles;
    std::vector<std::string> tests;
    for (const RecordRange& range : ranges) {
        if (range.end - range.first > (ranges.size() > 8 ? 100 : 2)) {
            tests.push_back(fmt::format("row() >= {} and row() < {}", range.first, range.end));
            continue;
        }
        for (RecordNumber number = range.first; number < range.end; ++number)
            singles.push_back(number);
    }
    if (!singles.empty() || tests.empty())
        tests.push_back(fmt::format("row() in ({})", fmt::join(singles, ", ")));
    return fmt::format("{}", fmt::join(tests, " or "));
}

std::vector<RecordRange> rangesOf(std::vector<RecordNumber> numbers)
{
    std::ranges::sort(numbers);
    std::vector<RecordRange> ranges;
    for (const RecordNumber number : numbers) {
        if (ranges.empty() || ranges.back().end < number)
            ranges.push_back({number, number});
        ranges.back().end = number + 1;
    }
    return ranges;
}

} // namespace tensorscope
