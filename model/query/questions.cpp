#include "model/query/questions.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/records/dimensions.h"
#include "model/analysis/records/record_statistics.h"
#include "model/analysis/summary/summary_text.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/data/timestamps.h"
#include "model/query/computed_columns.h"
#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

constexpr std::size_t mostUnbinned = 100;

/// The selected records, with a column for each expression that is not one already.
class Asked {
public:
    Asked(const RecordReading& reading, View& view, Progress& progress, const SelectionOptions& options)
        : columns(std::exchange(view.columns, {})), m_binder(reading, view.marks, options.findings.get(), progress)
    {
        m_binder.bind({}, columns);
        records = selectRecords(reading, view, progress, options);
    }

    ColumnKey add(const std::string& expression)
    {
        Filter parsed(expression, "expression");
        const DType dtype = parsed.resultType(m_binder.bind({&parsed}));
        if (const std::optional<std::string> column = parsed.soleColumn())
            return {*column, dtype};
        const std::string name = '\0' + expression;
        records = computeColumn(records, ComputedColumn({name, expression}, m_binder));
        return {name, dtype};
    }

    std::vector<std::string> columns;
    RecordSetPtr records;

private:
    ExpressionBinder m_binder;
};

/// Up to twenty bins with round edges, over the bulk of the values. None if there are few different ones.
std::vector<double> edgesFor(const RecordSet& records, const ColumnKey& column, Progress& progress)
{
    const RecordStatistics statistics = summariseRecords(
        records, {.columns = ColumnChoice::only({column.name}), .options = {.keepsDistribution = true}}, progress);
    const ColumnStatistics* own = statistics.find(column.name);
    if (!own || !own->summary.numbers)
        return {};
    const NumberFigures& numbers = *own->summary.numbers;
    if (numbers.distribution.size() <= mostUnbinned &&
        std::ranges::all_of(numbers.distribution, &Bucket<Number>::isOneValue))
        return {};
    const auto low = static_cast<double>(std::max(numbers.min, numbers.picture().range.low));
    const auto high = static_cast<double>(std::min(numbers.max, numbers.picture().range.high));
    const double least = std::max({high / 20 - low / 20, std::abs(low) * 1e-14, 1e-300});
    const int power = static_cast<int>(std::floor(std::log10(least)));
    const double unit = std::pow(10.0, power);
    const int digit = least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10;
    std::vector<double> edges;
    for (auto step = static_cast<std::int64_t>(std::floor(low / unit / digit));
         edges.size() < 24 && (edges.empty() || edges.back() <= high); ++step) {
        double edge = 0; // As a filter would read it.
        if (!absl::SimpleAtod(fmt::format("{}e{}", step * digit, power), &edge) || std::isinf(edge))
            break;
        edges.push_back(static_cast<double>(roundedToType(edge, column.dtype)));
    }
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

std::string edgeTextOf(const GroupedRecords::Key& key, std::size_t edge)
{
    const std::string text = notation::numberText(key.edges[edge], key.dtype);
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string filterForValue(const GroupedRecords::Key& key, const KeyValue& value)
{
    const std::string subject =
        Filter(key.expression).soleColumn() || key.expression.find_first_of(" <>=~!&|") == std::string::npos
            ? key.expression
            : '(' + key.expression + ')';
    if (value.form == KeyValue::Form::None)
        return fmt::format("len({}) == 0", key.expression);
    if (value.form == KeyValue::Form::Text)
        return fmt::format("{} == {}", subject, filterString(value.text));
    if (value.form == KeyValue::Form::Number && value.number.isNan())
        return fmt::format("isnan({})", key.expression);
    if (value.form == KeyValue::Form::Number && value.number.isInfinite())
        return fmt::format("any(isinf({0}) and {0} {1} 0)", subject, value.number > 0 ? '>' : '<');
    if (value.form == KeyValue::Form::Number)
        return fmt::format("{} == {}", subject, notation::numberText(value.number, value.dtype));
    const auto bin = static_cast<std::size_t>(value.number);
    const std::string isFinite = fmt::format("not isinf({})", subject);
    return fmt::format("any({} and {})",
                       bin == 0 ? isFinite : fmt::format("{} >= {}", subject, edgeTextOf(key, bin - 1)),
                       bin == key.edges.size() ? isFinite : fmt::format("{} < {}", subject, edgeTextOf(key, bin)));
}

Json figuresJson(const Groups::Figures& column, std::size_t group)
{
    const auto found = column.byGroup.find(group);
    const GroupFigures* figures = column.of(group);
    const auto exactly = [&column](long double value) {
        if (isInteger(column.dtype))
            return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
        return notation::numberJson(static_cast<double>(value), isFloat(column.dtype) ? column.dtype : DType::Float64);
    };
    return {{"name", nameText(column.name)},
            {"values", found == column.byGroup.end() ? 0 : found->second.values},
            {"mean", figures ? notation::numberJson(figures->mean(), DType::Float64) : Json()},
            {"std", figures ? notation::numberJson(figures->deviation(), DType::Float64) : Json()},
            {"min", figures ? exactly(figures->min) : Json()},
            {"max", figures ? exactly(figures->max) : Json()}};
}

} // namespace

std::string GroupedRecords::textOf(const KeyValue& value, std::size_t key) const
{
    const Key& own = by[key];
    switch (value.form) {
    case KeyValue::Form::None: return "(none)";
    case KeyValue::Form::Text:
        return commonValueText({.text = std::string(value.text.substr(0, longestKeptValue)), .size = value.text.size()},
                               value.dtype, nullptr);
    case KeyValue::Form::Number:
        return own.hint.isTime ? timestampText(value.number)
                               : commonValueText({value.number}, value.dtype,
                                                 isInteger(value.dtype) ? own.hint.names.get() : nullptr);
    case KeyValue::Form::Bin: break;
    }
    const auto bin = static_cast<std::size_t>(value.number);
    if (bin == 0)
        return "< " + edgeTextOf(own, 0);
    return bin == own.edges.size() ? "≥ " + edgeTextOf(own, bin - 1)
                                   : fmt::format("[{}, {})", edgeTextOf(own, bin - 1), edgeTextOf(own, bin));
}

std::string GroupedRecords::nameOf(std::size_t group) const
{
    std::vector<std::string> texts;
    for (const KeyValue& value : valuesOf(group))
        texts.push_back(textOf(value, texts.size()));
    return fmt::format("{}", fmt::join(texts, ", "));
}

std::string GroupedRecords::filterOf(std::size_t group) const
{
    std::string filter;
    const std::vector<KeyValue> values = valuesOf(group);
    for (std::size_t key = 0; key < values.size(); ++key)
        filter = bothFilters(filter, filterForValue(by[key], values[key]));
    return filter;
}

Json GroupedRecords::jsonOf(std::size_t group) const
{
    Json key = Json::array();
    bool isBinned = false;
    for (const KeyValue& value : valuesOf(group)) {
        isBinned |= value.form == KeyValue::Form::Bin;
        switch (value.form) {
        case KeyValue::Form::None: key.push_back(nullptr); break;
        case KeyValue::Form::Text: key.push_back(notation::bytesJson(value.text)); break;
        case KeyValue::Form::Number: key.push_back(notation::numberJson(value.number, value.dtype)); break;
        case KeyValue::Form::Bin: key.push_back(textOf(value, key.size())); break;
        }
    }
    Json columns = Json::array();
    for (const Groups::Figures& column : groups.columns)
        columns.push_back(figuresJson(column, group));
    Json json = {{"key", std::move(key)}, {"records", groups.sizes[group]}, {"columns", std::move(columns)}};
    if (isBinned)
        json["where"] = nameText(filterOf(group));
    return json;
}

View viewOfGroups(View view)
{
    view.columns = view.place.groupFigures;
    return view;
}

GroupedRecords groupSelection(const RecordReading& reading, View view, const std::vector<std::string>& by,
                              Progress& progress, const SelectionOptions& options)
{
    Asked asked(reading, view, progress, options);
    GroupedRecords grouped;
    std::vector<GroupingColumn> columns;
    const ColumnHints& hints = reading.records->info().hints;
    for (const std::string& expression : by) {
        const ColumnKey column = asked.add(expression);
        columns.push_back(
            {column.name, isFloat(column.dtype) ? edgesFor(*asked.records, column, progress) : std::vector<double>()});
        grouped.by.push_back({expression, columns.back().edges, column.dtype,
                              hints.contains(column.name) ? hints.at(column.name) : ColumnHint()});
    }
    grouped.groups = groupRecords(*asked.records, columns, asked.columns, progress);
    return grouped;
}

Ranking rankSelection(const RecordReading& reading, View view, const std::string& target, Progress& progress,
                      const SelectionOptions& options)
{
    Asked asked(reading, view, progress, options);
    const std::string name = asked.add(target).name;
    return rankColumns(*asked.records, name,
                       asked.columns.empty() ? ColumnChoice::all() : ColumnChoice::only(asked.columns),
                       Filter(target).columns(), progress);
}

RecordSetPtr selectByDimension(const RecordReading& reading, View view, Progress& progress,
                               const SelectionOptions& options)
{
    const Asked asked(reading, view, progress, options);
    return splitByDimension(asked.records, asked.columns, progress);
}

} // namespace tensorscope
