#include "model/query/record_selection.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/records/decoding.h"
#include "model/data/record_adapter.h"
#include "model/query/draws.h"
#include "model/query/expression_binder.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/listed_records.h"
#include "model/query/step_rows.h"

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

std::string filterForRange(RecordRange range)
{
    return bothFilters(range.first == 0 ? "" : fmt::format("row() >= {}", range.first),
                       range.end == RecordRange::noEnd ? "" : fmt::format("row() < {}", range.end));
}

/// A view's filters and order, checked against the records and ready to run.
class Expressions {
public:
    /// Throws FilterError.
    explicit Expressions(const View& view) : m_view(view), m_text(view.where)
    {
        if (!view.where.empty())
            m_filters.emplace_back(view.where);
        if (view.hasOrder())
            sort = {Filter(view.sort.empty() ? orderForShuffle(view.seed) : view.sort, "order"), view.isDescending};
    }

    void bind(const RecordReading& reading, ExpressionBinder& binder, std::vector<std::string> named,
              Progress& progress)
    {
        std::vector<Filter*> all;
        if (!m_filters.empty())
            all.push_back(&m_filters.front());
        if (sort)
            all.push_back(&sort->key);
        std::ranges::remove_copy(m_view.unique, std::back_inserter(named), "*");
        binder.bind(all, std::move(named));

        const auto narrow = [&](const std::string& filter) {
            m_filters.push_back(binder.bound(filter));
            m_text = bothFilters(m_text, filter);
        };
        rows = reading.steps ? reading.steps->rowsOf(m_view.rows, progress) : m_view.rows;
        if (!m_view.unique.empty())
            narrow(filterForUnique(m_view.unique, filterIn(rows)));
        const auto candidates = [&] { return intactNumbersOf(*hitsIn(reading, rows), progress); };
        if (m_view.sample)
            narrow(filterForSample(*m_view.sample, m_view.seed, candidates, progress));
    }

    bool filters() const { return !m_filters.empty(); }
    std::string filterIn(RecordRange range) const { return bothFilters(filterForRange(range), m_text); }

    RecordSetPtr hitsIn(const RecordReading& reading, RecordRange range) const
    {
        RecordSetPtr hits = reading.records;
        for (const Filter& filter : m_filters)
            hits = filterRecords(hits, filter);
        return std::make_shared<RecordWindow>(hits, reading.records->info(), range, std::vector<std::string>());
    }

    std::optional<RecordSort> sort;
    RecordRange rows; ///< Those that the view's range of records has. Set by bind().

private:
    const View& m_view;
    std::vector<Filter> m_filters;
    std::string m_text;
};

/// Null if that is the decoded form, as it is wherever columns or rows have been worked out from it.
IndexedRecordsPtr inOtherForm(const RecordReading& reading, const View& view, ValueForm form)
{
    if (form == ValueForm::Stored && reading.steps)
        throw Error("A parser reads whole records, so none can be made for rows of steps.");
    const RecordSetInfo& stored = reading.stored->info();
    const bool dropsDescribed = form != ValueForm::Decoded && !stored.describedDecodings.empty();
    const bool dropsChosen = form == ValueForm::Stored && !view.decodings.empty();
    if ((!dropsDescribed && !dropsChosen) || !view.assignments.empty() || reading.steps)
        return nullptr;
    return decodeColumns(reading.stored, dropsChosen ? std::vector<Decoding>() : view.decodings,
                         reading.records->info());
}

} // namespace

RecordSetPtr selectRecords(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options)
{
    Expressions expressions(view);
    ExpressionBinder binder(reading, view.marks, options.findings.get(), progress);
    expressions.bind(reading, binder, view.columns, progress);
    const IndexedRecordsPtr otherForm = inOtherForm(reading, view, options.form);
    RecordSetPtr selected = expressions.hitsIn(reading, expressions.rows);
    RecordSetInfo info = selected->info();
    RecordRange range = expressions.rows;
    const auto inPart = [&](const RecordSetPtr& records) {
        return options.part.empty() ? records : filterRecords(records, binder.bound(options.part));
    };

    if (expressions.sort && (view.limit || otherForm)) {
        const SortedNumbers sorted = sortedNumbers(*selected, *expressions.sort, view.limit, progress);
        selected =
            inPart(listedRecords(otherForm ? otherForm : reading.records, sorted.numbers, sorted.report.problems));
        info.selectedBy = view.limit ? filterForRecords(rangesOf(sorted.numbers)) : expressions.filterIn(range);
    } else {
        if (view.limit)
            range.end = endOfFirst(*selected, range, *view.limit, progress);
        if (otherForm && expressions.filters())
            selected = filterRecords(otherForm,
                                     Filter::ofRecords(intactNumbersOf(*expressions.hitsIn(reading, range), progress)));
        else if (otherForm)
            selected = otherForm;
        selected = inPart(selected);
        if (expressions.sort)
            selected = sortRecords(selected, *expressions.sort);
        info.selectedBy = expressions.filterIn(range);
    }
    std::ranges::copy(binder.warnings(), std::back_inserter(info.warnings));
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
    ExpressionBinder binder(reading, view.marks, options.findings.get(), progress);
    expressions.bind(reading, binder, {}, progress);
    return sortedNumbers(*expressions.hitsIn(reading, expressions.rows), expressions.sort.value(), view.limit, progress)
        .numbers;
}

CheckReport checkSelection(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options)
{
    const RecordSetPtr selected = selectRecords(reading, view, progress, options);
    CheckRequest request = reading.checks;
    if (request.asStored) {
        const RecordSetPtr stored =
            filterRecords(reading.stored, Filter::ofRecords(intactNumbersOf(*selected, progress)));
        request.asStored = std::make_shared<RecordWindow>(stored, stored->info(), RecordRange(), view.columns);
    }
    return checkRecords(selected, request, progress);
}

} // namespace tensorscope
