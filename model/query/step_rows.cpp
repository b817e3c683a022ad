#include "model/query/step_rows.h"

#include "model/analysis/content/episode.h"
#include "model/analysis/content/picture_choices.h"
#include "model/query/step_batches.h"

namespace tensorscope {
namespace {

/// Stretches grow, so that the first rows come soon and all of them take few scans.
RecordNumber endOfStretchFrom(RecordNumber record)
{
    return 8 * record + 16;
}

std::size_t rowsOfRecord(const Batch& batch, Row row, const Steps& steps)
{
    return batch.records[row].damaged ? 1 : steps.count;
}

} // namespace

/// Hands the steps of one scan to its work, and keeps count.
class StepRows::Delivery {
public:
    Delivery(const StepRows& rows, const ScanRequest& request, const BatchWork& work)
        : m_rows(rows), m_request(request), m_work(work)
    {
    }

    bool isStopped() const { return m_isStopped; }

    /// Without `areCounted`, the rows' numbers mean nothing.
    void scan(RecordRange records, ScanOrder order, bool areCounted, Progress& progress)
    {
        const auto work = [&](const Batch& batch) { return deliver(batch, areCounted); };
        const ScanReport report = m_rows.m_records->scan({.range = records, .order = order}, work, progress);
        std::ranges::copy(report.problems, std::back_inserter(m_report.problems));
        m_report.isProvisional |= report.isProvisional;
    }

    /// Such as a shard that is shorter than its metadata says, which no scan of a stretch tells.
    void addProblemsOfWhole(Progress& progress)
    {
        for (const Problem& problem : m_rows.m_records->buildIndex(progress).problems) {
            if (!problem.record)
                m_report.problems.push_back(problem);
        }
    }

    ScanReport report()
    {
        dropRepeats(m_report.problems);
        m_report.intact = m_intact;
        m_report.damaged = m_damaged;
        return m_report;
    }

private:
    InOrder deliver(const Batch& batch, bool areCounted)
    {
        StepBatches batches(m_request.columns);
        for (Row row = 0; row < batch.size(); ++row) {
            const Steps steps = Steps::of(cellsOf(batch, row), m_rows.m_records->info());
            const RecordNumber number = batch.records[row].number;
            const RecordNumber start = areCounted ? m_rows.startOf(number) : 0;
            const RecordNumber end = areCounted ? m_rows.startOf(number + 1) : rowsOfRecord(batch, row, steps);
            const auto stepAt = [&](RecordNumber bound) { return std::clamp(bound, start, end) - start; };
            batches.add(batch, row, steps, {start, stepAt(m_request.range.first), stepAt(m_request.range.end)});
        }
        if (batches.isEmpty())
            return {};
        InOrder first = workOnNext(batches);
        batches.detach();
        // The other batches go one at a time, so that neither they nor what is made of them piles up.
        return [this, next = std::move(first), rest = std::move(batches)]() mutable {
            while (!next || next()) {
                if (rest.isEmpty())
                    return true;
                next = workOnNext(rest);
            }
            m_isStopped = true;
            return false;
        };
    }

    InOrder workOnNext(StepBatches& batches)
    {
        const Batch batch = batches.take();
        m_intact += batch.intactCount();
        m_damaged += batch.size() - batch.intactCount();
        return m_work(batch);
    }

    const StepRows& m_rows;
    const ScanRequest& m_request;
    const BatchWork& m_work;
    ScanReport m_report;
    std::atomic<std::uint64_t> m_intact = 0;
    std::atomic<std::uint64_t> m_damaged = 0;
    bool m_isStopped = false;
};

StepRows::StepRows(IndexedRecordsPtr records, std::shared_ptr<StepCounts> counts)
    : m_records(std::move(records)), m_info(m_records->info()), m_counts(std::move(counts))
{
    m_info.payloadStandsAlone = false;
    m_info.messageJson = nullptr;
    m_info.stepColumns = {std::string(noColumn)};
    m_info.columnOrder.insert(m_info.columnOrder.begin(),
                              {std::string(recordNumberColumn), std::string(stepNumberColumn)});
    for (auto& [name, hint] : m_info.hints)
        hint = hintOfStep(&hint);
}

IndexState StepRows::indexState() const
{
    const StepCounts::State counted = m_counts->state();
    return {counted.rows, counted.isComplete, std::vector<std::optional<std::uint64_t>>(m_info.files.size())};
}

void StepRows::countUpTo(RecordNumber endOfRecords, Progress& progress) const
{
    const StepCounts::State counted = m_counts->state();
    if (counted.records >= endOfRecords || counted.isComplete)
        return;
    const auto work = [this](const Batch& batch) {
        std::vector<std::pair<RecordNumber, std::size_t>> counts;
        counts.reserve(batch.size());
        for (Row row = 0; row < batch.size(); ++row)
            counts.emplace_back(batch.records[row].number,
                                rowsOfRecord(batch, row, Steps::of(cellsOf(batch, row), m_records->info())));
        return [this, counts = std::move(counts)] {
            for (const auto& [record, rows] : counts)
                m_counts->add(record, rows);
            return true;
        };
    };
    m_records->scan({.range = {counted.records, endOfRecords}}, work, progress);
    if (m_counts->state().records < endOfRecords)
        m_counts->noteComplete();
}

void StepRows::countPast(RecordNumber row, Progress& progress) const
{
    while (!m_counts->state().isComplete && m_counts->state().rows <= row)
        countUpTo(endOfStretchFrom(m_counts->state().records), progress);
}

ScanReport StepRows::buildIndex(Progress& progress) const
{
    countUpTo(RecordRange::noEnd, progress);
    return m_records->buildIndex(progress);
}

RecordRange StepRows::rowsOf(RecordRange records, Progress& progress) const
{
    const bool hasEnd = records.end != RecordRange::noEnd;
    countUpTo(hasEnd ? records.end : records.first, progress);
    return {startOf(records.first), hasEnd ? startOf(records.end) : RecordRange::noEnd};
}

RowSet StepRows::rowsOf(const RowSet& records, Progress& progress) const
{
    countUpTo(records.empty() ? 0 : records.at(records.size() - 1) + 1, progress);
    return countedRowsOf(records);
}

RowSet StepRows::countedRowsOf(const RowSet& records) const
{
    RowSet rows;
    records.forEach([&](RecordNumber record) { rows.addRange(startOf(record), startOf(record + 1)); });
    return rows;
}

void StepRows::read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
                    const std::function<void(const Batch&)>& visit, Progress& progress) const
{
    if (!numbers.empty())
        countPast(numbers.back(), progress);
    numbers = {numbers.begin(), std::ranges::lower_bound(numbers, indexState().records)};
    std::vector<RecordNumber> records;
    for (const RecordNumber number : numbers) {
        if (const RecordNumber record = recordOf(number); records.empty() || records.back() != record)
            records.push_back(record);
    }
    const auto visitSteps = [&](const Batch& batch) {
        StepBatches batches(columns);
        for (Row row = 0; row < batch.size(); ++row) {
            const Steps steps = Steps::of(cellsOf(batch, row), m_records->info());
            const RecordNumber start = startOf(batch.records[row].number);
            const RecordNumber end = startOf(batch.records[row].number + 1);
            for (auto number = std::ranges::lower_bound(numbers, start); number != numbers.end() && *number < end;
                 ++number)
                batches.add(batch, row, steps, {start, *number - start, *number - start + 1});
        }
        while (!batches.isEmpty())
            visit(batches.take());
    };
    m_records->read(records, ColumnChoice::all(), visitSteps, progress);
}

RecordRange StepRows::stretchFrom(RecordNumber first, RecordNumber endOfRows, Progress& progress) const
{
    if (first >= m_counts->state().records)
        countUpTo(endOfStretchFrom(first), progress);
    const StepCounts::State counted = m_counts->state();
    if (counted.rows >= endOfRows)
        return {first, recordOf(endOfRows - 1) + 1};
    return {first, counted.isComplete ? RecordRange::noEnd : counted.records};
}

ScanReport StepRows::scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const
{
    Delivery delivery(*this, request, work);
    if (request.order == ScanOrder::Any && request.range == RecordRange()) {
        delivery.scan({}, request.columns.includes(recordNumberColumn) ? ScanOrder::Stored : ScanOrder::Any, false,
                      progress);
        return delivery.report();
    }

    countPast(request.range.first, progress);
    RecordNumber first = request.range.first == 0 ? 0 : recordOf(request.range.first);
    while (first != RecordRange::noEnd && std::max(startOf(first), request.range.first) < request.range.end &&
           !delivery.isStopped()) {
        const RecordRange stretch = stretchFrom(first, request.range.end, progress);
        delivery.scan(stretch, ScanOrder::Stored, true, progress);
        first = stretch.end;
    }
    if (request.range == RecordRange() && !delivery.isStopped())
        delivery.addProblemsOfWhole(progress);
    return delivery.report();
}

} // namespace tensorscope
