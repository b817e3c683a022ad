#include "model/query/record_selection.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/records/decoding.h"
#include "model/data/record_adapter.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/finding_lookup.h"
#include "model/query/listed_records.h"

namespace tensorscope {
namespace {

/// Some of the columns of a range of records.
class RecordWindow final : public RecordAdapter {
public:
    RecordWindow(RecordSetPtr source, RecordSetInfo info, RecordRange range, std::vector<std::string> columns)
        : RecordAdapter(std::move(source)), m_info(std::move(info)), m_range(range), m_columns(std::move(columns))
    {
        if (!m_columns.empty()) {
            m_info.columnOrder = m_columns;
            m_info.hasChosenColumns = true;
            m_info.payloadStandsAlone = false;
            m_info.messageJson = nullptr;
        }
    }

    const RecordSetInfo& info() const override { return m_info; }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        ScanRequest narrower{request.columns,
                             {std::max(request.range.first, m_range.first), std::min(request.range.end, m_range.end)},
                             request.order};
        if (!m_columns.empty()) {
            std::vector<std::string> both;
            std::ranges::copy_if(m_columns, std::back_inserter(both),
                                 [&](const std::string& name) { return request.columns.includes(name); });
            narrower.columns = ColumnChoice::only(both);
        }
        return RecordAdapter::scan(narrower, work, progress);
    }

private:
    RecordSetInfo m_info;
    RecordRange m_range;
    std::vector<std::string> m_columns;
};

/// The number after that of the `limit`th record that is delivered.
RecordNumber endOfFirst(const RecordSet& records, RecordRange range, std::uint64_t limit, Progress& progress)
{
    RecordNumber end = limit == 0 ? range.first : range.end;
    const auto work = [&](const Batch& batch) {
        std::vector<RecordNumber> numbers;
        for (const RecordOrigin& record : batch.records) {
            if (!record.damaged)
                numbers.push_back(record.number);
        }
        return [&, numbers = std::move(numbers)] {
            if (limit > 0 && numbers.size() >= limit)
                end = numbers[limit - 1] + 1;
            limit -= std::min<std::uint64_t>(limit, numbers.size());
            return limit > 0;
        };
    };
    records.scan({ColumnChoice::only({}), range}, work, progress);
    return end;
}

RowSet numbersOf(const RecordSet& records, Progress& progress)
{
    RowSet numbers;
    const auto work = [&numbers](const Batch& batch) {
        return [&numbers, origins = batch.records] {
            for (const RecordOrigin& origin : origins)
                numbers.add(origin.number);
            return true;
        };
    };
    records.scan({.columns = ColumnChoice::only({})}, work, progress);
    return numbers;
}

std::string filterForRange(RecordRange range)
{
    return bothFilters(range.first == 0 ? "" : fmt::format("row() >= {}", range.first),
                       range.end == RecordRange::noEnd ? "" : fmt::format("row() < {}", range.end));
}

/// A view's filter and order, checked against the records and ready to run.
struct Expressions {
    std::optional<Filter> filter;
    std::optional<RecordSort> sort;

    explicit Expressions(const View& view)
    {
        if (!view.where.empty())
            filter.emplace(view.where);
        if (!view.sort.empty())
            sort = {Filter(view.sort, "order"), view.isDescending};
    }

    void bind(const RecordReading& reading, std::vector<std::string> named, const SelectionOptions& options,
              Progress& progress)
    {
        std::vector<Filter*> all;
        if (filter)
            all.push_back(&*filter);
        if (sort)
            all.push_back(&sort->key);
        for (Filter* each : all) {
            each->bindNames(reading.records->info().hints);
            std::ranges::copy(each->columns(), std::back_inserter(named));
        }
        const ColumnTypes types = requireColumns(*reading.records, named, progress, [&all](const ColumnTypes& soFar) {
            return std::ranges::all_of(all, [&soFar](const Filter* each) { return each->fitsTypes(soFar); });
        });
        FindingLookup lookup(reading, options.findings.get(), progress);
        for (Filter* each : all) {
            each->requireTypes(types);
            each->bindFindings([&lookup](const FindingQuery& query) { return lookup.recordsOf(query); });
        }
    }
};

RecordSetPtr hitsInRange(const RecordReading& reading, const Expressions& expressions, RecordRange range)
{
    const RecordSetPtr hits =
        expressions.filter ? filterRecords(reading.records, *expressions.filter) : reading.records;
    return std::make_shared<RecordWindow>(hits, reading.records->info(), range, std::vector<std::string>());
}

/// Null if that is the decoded form.
IndexedRecordsPtr inOtherForm(const RecordReading& reading, const View& view, ValueForm form)
{
    const RecordSetInfo& stored = reading.stored->info();
    const bool dropsDescribed = form != ValueForm::Decoded && !stored.describedDecodings.empty();
    const bool dropsChosen = form == ValueForm::Stored && !view.decodings.empty();
    if (!dropsDescribed && !dropsChosen)
        return nullptr;
    return decodeColumns(reading.stored, dropsChosen ? std::vector<Decoding>() : view.decodings,
                         reading.records->info());
}

} // namespace

RecordSetPtr selectRecords(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options)
{
    Expressions expressions(view);
    expressions.bind(reading, view.columns, options, progress);
    const IndexedRecordsPtr otherForm = inOtherForm(reading, view, options.form);
    RecordSetPtr selected = hitsInRange(reading, expressions, view.rows);
    RecordSetInfo info = selected->info();
    RecordRange range = view.rows;

    if (expressions.sort && (view.limit || otherForm)) {
        const SortedNumbers sorted = sortedNumbers(*selected, *expressions.sort, view.limit, progress);
        selected = listedRecords(otherForm ? otherForm : reading.records, sorted.numbers, sorted.report.problems);
        info.selectedBy =
            view.limit ? filterForRecords(rangesOf(sorted.numbers)) : bothFilters(filterForRange(range), view.where);
    } else {
        if (view.limit)
            range.end = endOfFirst(*selected, range, *view.limit, progress);
        if (otherForm && expressions.filter)
            selected = filterRecords(otherForm,
                                     Filter::ofRecords(numbersOf(*hitsInRange(reading, expressions, range), progress)));
        else if (otherForm)
            selected = otherForm;
        if (expressions.sort)
            selected = sortRecords(selected, *expressions.sort);
        info.selectedBy = bothFilters(filterForRange(range), view.where);
    }
    return std::make_shared<RecordWindow>(selected, std::move(info), range, view.columns);
}

RecordSetPtr selectRecords(const IndexedRecordsPtr& stored, const View& view, Progress& progress,
                           const SelectionOptions& options)
{
    const Expressions parsed(view); // A slip of the pen is told before anything is read.
    return selectRecords(applyReading(stored, view, progress), view, progress, options);
}

std::vector<RecordNumber> sortedSelection(const RecordReading& reading, const View& view, Progress& progress,
                                          const SelectionOptions& options)
{
    Expressions expressions(view);
    expressions.bind(reading, {}, options, progress);
    return sortedNumbers(*hitsInRange(reading, expressions, view.rows), expressions.sort.value(), view.limit, progress)
        .numbers;
}

CheckReport checkSelection(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options)
{
    const RecordSetPtr selected = selectRecords(reading, view, progress, options);
    CheckRequest request = reading.checks;
    if (request.asStored) {
        const RecordSetPtr stored = filterRecords(reading.stored, Filter::ofRecords(numbersOf(*selected, progress)));
        request.asStored = std::make_shared<RecordWindow>(stored, stored->info(), RecordRange(), view.columns);
    }
    return checkRecords(selected, request, progress);
}

} // namespace tensorscope
