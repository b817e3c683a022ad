#include "model/loader/records/rows_result.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/throttle.h"
#include "model/data/text.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {
namespace {

RowSet hitsOf(const RecordSet& records, Progress& progress, const std::function<void(RowSet)>& report)
{
    RowSet hits;
    Throttle throttle;
    const auto collect = [&](const Batch& batch) {
        std::vector<RecordNumber> numbers;
        std::ranges::transform(batch.records, std::back_inserter(numbers), &RecordOrigin::number);
        return [&, numbers = std::move(numbers)] {
            const bool areFirst = hits.empty();
            for (const RecordNumber number : numbers)
                hits.add(number);
            if (areFirst)
                report(hits.detached());
            else
                throttle.runIfDue([&] { report(hits.detached()); });
            return true;
        };
    };
    const bool isProvisional = records.scan({.columns = ColumnChoice::only({})}, collect, progress).isProvisional;
    return isProvisional ? hitsOf(records, progress, [](const RowSet&) {}) : hits;
}

} // namespace

RowsResult::RowsResult(const IndexResult& index, const ReadingResult& reading, const SelectionResult& selection,
                       const ViewState& state, Activity& activity)
    : Result(activity, tr("Finding the rows")), m_index(index), m_reading(reading), m_selection(selection),
      m_state(state)
{
    connect(&index, &Result::changed, this, &RowsResult::followIndex);
    connect(&index, &IndexResult::renumbered, this, [this] {
        m_followsIndex = false;
        showUnsorted();
    });
    connect(&selection, &Result::changed, this, &RowsResult::showUnsorted);
    state.watch({ViewPart::Order}, this, [this] { showUnsorted(); });
    connect(&selection, &SelectionResult::accepted, this, &RowsResult::refresh);
    showUnsorted();
}

bool RowsResult::isComplete() const
{
    if (m_state.view().hasOrder())
        return m_order.isSorted();
    return m_followsIndex ? m_index.state().complete : m_areHitsComplete;
}

void RowsResult::showUnsorted()
{
    freshJob();
    m_areHitsComplete = false;
    const bool staysAsItIs = m_followsIndex && m_selection.hasAllRecords();
    m_followsIndex = m_selection.hasAllRecords();
    if (staysAsItIs)
        Q_EMIT changed();
    else
        replace(m_followsIndex ? RowOrder(m_index.state().records) : RowOrder(RowSet()));
}

void RowsResult::followIndex()
{
    if (m_followsIndex)
        grow(RowOrder(m_index.state().records));
}

void RowsResult::refresh()
{
    if (!m_selection.records())
        return;
    if (m_state.view().hasOrder())
        sort();
    else if (!m_followsIndex)
        findHits();
}

void RowsResult::findHits()
{
    const auto work = [records = m_selection.records()](Job::Context& job, const auto& report) {
        return hitsOf(*records, job.progress, report);
    };
    const auto takeSome = [this](RowSet hits) {
        if (hits.size() >= m_order.size())
            grow(RowOrder(std::move(hits)));
    };
    const auto takeAll = [this](RowSet hits) {
        m_areHitsComplete = true;
        if (hits.size() >= m_order.size())
            grow(RowOrder(std::move(hits)));
        else
            replace(RowOrder(std::move(hits)));
    };
    freshJob().start(work, takeAll, takeSome);
}

void RowsResult::sort()
{
    const auto work = [reading = m_reading.current(), view = m_state.view(),
                       findings = m_reading.findings()](Job::Context& job) {
        return sortedSelection(*reading, view, job.progress, {.findings = findings});
    };
    freshJob().start(work, [this](std::vector<RecordNumber> numbers) {
        m_followsIndex = false;
        replace(RowOrder(std::move(numbers)));
    });
}

void RowsResult::replace(RowOrder order)
{
    m_order = std::move(order);
    m_selected.clear();
    Q_EMIT reset();
    Q_EMIT changed();
}

void RowsResult::grow(RowOrder order)
{
    const bool isLarger = order.size() > m_order.size();
    m_order = std::move(order);
    if (isLarger)
        Q_EMIT grown();
    Q_EMIT changed();
}

std::uint64_t RowsResult::selectedCount() const
{
    std::uint64_t count = 0;
    for (const auto& [first, end] : m_selected)
        count += end - first;
    return count;
}

View RowsResult::selectedView() const
{
    constexpr std::size_t mostListed = 10'000;
    View view = m_state.view();
    if (!m_selection.records())
        throw Error("The rows are still being found.");
    if (selectedCount() == m_order.size() && isComplete())
        return view;
    if (!m_order.isSorted()) // Any sort is not on screen yet.
        view.setOrder({}, false);
    if (m_order.isSorted() && m_selected.size() == 1 && m_selected.front().first == 0) {
        view.limit = selectedCount();
        return view;
    }
    if (m_order.isSorted() && selectedCount() > mostListed)
        throw Error("More than {} sorted rows are selected. Select them with a filter instead.", grouped(mostListed));

    std::vector<RecordRange> ranges;
    std::vector<RecordNumber> numbers;
    for (const auto& [first, end] : m_selected) {
        if (m_order.isSorted()) {
            for (std::uint64_t row = first; row < end; ++row)
                numbers.push_back(m_order.numberAt(row));
        } else {
            ranges.push_back({m_order.numberAt(first), m_order.numberAt(end - 1) + 1});
        }
    }
    if (m_order.isSorted())
        ranges = rangesOf(std::move(numbers));
    view.limit.reset();
    if (view.sample || !view.unique.empty()) { // Of fewer rows they would choose others.
        view.where = m_selection.records()->info().selectedBy;
        view.sample.reset();
        view.unique.clear();
    }
    view.keepRows(ranges.empty() ? RecordRange{0, 0} : RecordRange{ranges.front().first, ranges.back().end});
    if (ranges.size() > 1)
        view.where = bothFilters(view.where, filterForRecords(ranges));
    return view;
}

} // namespace tensorscope
