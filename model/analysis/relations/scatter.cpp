#include "model/analysis/relations/scatter.h"

#include "model/analysis/records/record_statistics.h"
#include "model/analysis/relations/value_classes.h"
#include "model/analysis/summary/summary_text.h"

namespace tensorscope {
namespace {

Scatter::Axis axisOf(const RecordStatistics& statistics, const std::string& name, const ColumnHints& hints)
{
    const ColumnStatistics* column = statistics.find(name);
    if (!column || !column->summary.numbers || column->summary.numbers->finite == 0)
        throw Error("\"{}\" has no numbers to plot in these records.", name);
    const NumberFigures& numbers = *column->summary.numbers;
    const auto low = static_cast<double>(std::max(numbers.min, numbers.picture().range.low));
    const auto high = static_cast<double>(std::min(numbers.max, numbers.picture().range.high));
    const double margin = high > low ? high / 40 - low / 40 : std::max(1.0, std::abs(low) / 1e6);
    return {low - margin, high + margin, column->summary.dtype, hints.contains(name) && hints.at(name).isTime};
}

/// One column of a batch as doubles.
class Coordinates {
public:
    Coordinates(const Batch& batch, const ColumnKey& key, const std::optional<ValueClasses>& classes = {})
    {
        const auto found = std::ranges::find(batch.columns, key, &Column::key);
        if (found == batch.columns.end())
            return;
        m_column = found->get();
        m_items.resize(m_column->values().size);
        if (classes)
            std::ranges::copy(classes->classify(m_column->values()), m_items.begin());
        else
            convertNumbers(m_column->values(), m_items.data());
    }

    std::span<const double> of(Row row) const
    {
        const std::optional<std::size_t> cell = m_column ? m_column->cellOf(row) : std::nullopt;
        return cell ? std::span(m_items).subspan(m_column->firstItemOf(*cell), m_column->values(*cell).size)
                    : std::span<const double>();
    }

private:
    const Column* m_column = nullptr;
    std::vector<double> m_items;
};

/// A single value goes with each item of a list. False if they cannot be paired.
bool addPairs(std::span<const double> xs, std::span<const double> ys, std::span<const double> colours,
              RecordNumber record, std::vector<Scatter::Point>& points)
{
    const std::size_t count = std::max(xs.size(), ys.size());
    const auto fits = [count](std::span<const double> items) { return items.size() == 1 || items.size() == count; };
    if (count == 0 || !fits(xs) || !fits(ys))
        return false;
    for (std::size_t i = 0; i < count; ++i) {
        const auto item = [i](std::span<const double> items) { return items[items.size() == 1 ? 0 : i]; };
        points.push_back(
            {item(xs), item(ys), fits(colours) ? item(colours) : std::numeric_limits<double>::quiet_NaN(), record});
    }
    return true;
}

void addPoint(Scatter& scatter, const Scatter::Point& point)
{
    const std::optional<std::size_t> place = scatter.cellAt(point.x, point.y);
    if (!place) {
        ++scatter.offScale;
        return;
    }
    if (++scatter.shown <= Scatter::mostPoints)
        scatter.points.push_back(point);
    Scatter::Cell& cell = scatter.grid[*place];
    if (cell.count++ == 0)
        cell.firstRecord = point.record;
    if (!std::isfinite(point.colour))
        return;
    ++cell.coloured;
    cell.colourSum += point.colour;
    if (!scatter.classNames.empty())
        ++cell.byClass.at(static_cast<std::size_t>(point.colour));
}

/// Text and a few integers are classes. Other numbers are amounts.
std::optional<ValueClasses> chooseColours(const RecordStatistics& statistics, const std::string& name,
                                          const ColumnHints& hints, Scatter& scatter)
{
    const ColumnStatistics* column = statistics.find(name);
    const std::optional<CountFigures> counts = column ? column->summary.counts : std::nullopt;
    if (!column || !counts ||
        (column->summary.numbers && counts->distinct > 2 * Scatter::mostClasses && !labelsOf(hints, name))) {
        scatter.amounts = axisOf(statistics, name, hints);
        return std::nullopt;
    }
    // In the order of their values, so that a filter does not deal the colours anew.
    Summary sorted = column->summary;
    std::vector<CommonValue>& commonest = sorted.counts.value().commonest;
    commonest.resize(std::min(commonest.size(), Scatter::mostClasses));
    std::ranges::sort(commonest, [](const CommonValue& a, const CommonValue& b) {
        return a.number == b.number ? a.text < b.text : a.number < b.number;
    });
    const ValueClasses classes = ValueClasses::ofCommonest(sorted, Scatter::mostClasses);
    for (const CommonValue& value : std::span(commonest).first(classes.size() - 1))
        scatter.classNames.push_back(commonValueText(value, column->summary.dtype, labelsOf(hints, name)));
    if (counts->distinct >= classes.size())
        scatter.classNames.emplace_back("others");
    return classes;
}

} // namespace

std::optional<std::size_t> Scatter::cellAt(double across, double up) const
{
    const auto shareOf = [](double value, const Axis& axis) {
        return (value / 2 - axis.low / 2) / (axis.high / 2 - axis.low / 2);
    };
    const double right = shareOf(across, x);
    const double above = shareOf(up, y);
    if (!(right >= 0 && right < 1 && above >= 0 && above < 1))
        return std::nullopt;
    return static_cast<std::size_t>(above * gridHeight) * gridWidth + static_cast<std::size_t>(right * gridWidth);
}

Scatter scatterOf(const RecordSet& records, const std::string& x, const std::string& y, const std::string& colour,
                  Progress& progress)
{
    const ColumnChoice columns = ColumnChoice::only({x, y, colour.empty() ? x : colour});
    const RecordStatistics statistics = summariseRecords(records, {.columns = columns}, progress);
    const ColumnHints& hints = records.info().hints;
    Scatter scatter{axisOf(statistics, x, hints), axisOf(statistics, y, hints)};
    scatter.grid.resize(Scatter::gridWidth * Scatter::gridHeight);
    const std::optional<ValueClasses> classes =
        colour.empty() ? std::nullopt : chooseColours(statistics, colour, hints, scatter);
    const ColumnKey colourKey = colour.empty() ? ColumnKey() : statistics.find(colour)->profile.key;
    const auto work = [&](const Batch& batch) {
        const Coordinates xs(batch, {x, scatter.x.dtype});
        const Coordinates ys(batch, {y, scatter.y.dtype});
        const Coordinates colours(batch, colourKey, classes);
        std::vector<Scatter::Point> points;
        std::uint64_t unpaired = 0;
        for (Row row = 0; row < batch.size(); ++row) {
            if (!batch.records[row].damaged &&
                !addPairs(xs.of(row), ys.of(row), colours.of(row), batch.records[row].number, points))
                ++unpaired;
        }
        return [&scatter, unpaired, points = std::move(points)] {
            scatter.unpaired += unpaired;
            for (const Scatter::Point& point : points)
                addPoint(scatter, point);
            return true;
        };
    };
    records.scan({.columns = columns}, work, progress);
    if (scatter.shown > Scatter::mostPoints)
        scatter.points = {};
    return scatter;
}

} // namespace tensorscope
