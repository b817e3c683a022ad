#include "model/query/record_sort.h"

#include "model/data/ordered_work.h"
#include "model/data/packed_records.h"
#include "model/data/record_adapter.h"
#include "model/data/spilling_sorter.h"
#include "model/query/sort_key.h"

#include <tbb/parallel_sort.h>

namespace tensorscope {
namespace {

/// The sort keys of a batch's intact rows.
class BatchKeys {
public:
    BatchKeys(const Batch& batch, const RecordSort& sort, const RecordSetInfo& info, const Progress& progress)
        : m_isDescending(sort.isDescending), m_spans(batch.size())
    {
        Buffer key;
        sort.key.evaluate(batch, progress, info.files, [&](Row row, const ValueList& value) {
            makeSortKey(value, sort.isDescending, key);
            m_rows.push_back(row);
            m_spans[row] = {m_bytes.size(), key.size()};
            m_bytes.append(key.view());
        });
    }

    std::string_view of(Row row) const { return m_bytes.view().substr(m_spans[row].first, m_spans[row].second); }

    /// The rows that can be among the first `count` of all, in their stored order.
    std::vector<Row> leadingRows(std::uint64_t count) const
    {
        std::vector<Row> rows = m_rows;
        if (count >= rows.size())
            return rows;
        const auto goesBefore = [this](Row a, Row b) {
            return of(a) == of(b) ? a < b : (of(a) < of(b)) != m_isDescending;
        };
        std::ranges::nth_element(rows, rows.begin() + static_cast<std::ptrdiff_t>(count), goesBefore);
        rows.resize(count);
        std::ranges::sort(rows);
        return rows;
    }

private:
    bool m_isDescending;
    Buffer m_bytes;
    std::vector<Row> m_rows;
    std::vector<std::pair<std::size_t, std::size_t>> m_spans;
};

InOrder addLater(SpillingSorter& sorter, std::shared_ptr<const SpillingSorter::Entries> entries)
{
    return [&sorter, entries = std::move(entries)] {
        sorter.add(*entries);
        return true;
    };
}

/// Gives the key of a row of one batch, which is valid until the next call.
using KeyOfRow = std::function<std::string_view(Row)>;

struct Ordering {
    std::optional<Filter> key;
    bool isDescending = false;
    std::function<KeyOfRow(const Batch&, const RecordSetInfo&, const Progress&)> keysOf;
};

class SortedRecordSet final : public RecordAdapter {
public:
    SortedRecordSet(RecordSetPtr source, Ordering ordering)
        : RecordAdapter(std::move(source)), m_ordering(std::move(ordering))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        if (request.order != ScanOrder::Shown)
            return RecordAdapter::scan(request, work, progress);
        SpillingSorter sorter(m_ordering.isDescending, progress);
        RecordPacker packer;
        const auto gather = [&](const Batch& batch) {
            const KeyOfRow keyOf = m_ordering.keysOf(batch, info(), progress);
            Batch asked = batch;
            request.columns.applyTo(asked);
            const auto entries = std::make_shared<SpillingSorter::Entries>();
            packer.pack(asked, [&](Row row, std::string_view packed) { entries->add(keyOf(row), packed); });
            return addLater(sorter, entries);
        };
        ScanReport report = RecordAdapter::scan(
            {m_ordering.key ? m_ordering.key->addNeeds(request.columns) : request.columns, request.range}, gather,
            progress);
        if (report.isProvisional)
            return scan(request, work, progress);
        progress.begin(report.intact);
        deliver(sorter, packer, work, progress);
        return report;
    }

private:
    static void deliver(SpillingSorter& sorter, const RecordPacker& packer, const BatchWork& work, Progress& progress)
    {
        struct Task {
            std::shared_ptr<Buffer> packed;
            InOrder rest;
        };
        std::atomic<bool> goesOn = true;
        const auto start = [&](Task& task) {
            task.packed = std::make_shared<Buffer>();
            while (goesOn && task.packed->size() < MiB) {
                const std::optional<std::string_view> record = sorter.next();
                if (!record)
                    break;
                task.packed->append(*record);
            }
            return !task.packed->empty();
        };
        const auto workOn = [&](Task& task) {
            const Batch batch = packer.unpack(task.packed);
            task.rest = work(batch);
            progress.advance(batch.size());
        };
        const auto finish = [&goesOn](const Task& task) {
            if (goesOn && task.rest)
                goesOn = task.rest();
        };
        workInOrder<Task>(start, workOn, finish);
    }

    Ordering m_ordering;
};

} // namespace

SortedNumbers sortedNumbers(const RecordSet& records, const RecordSort& sort, std::optional<std::uint64_t> limit,
                            Progress& progress)
{
    const std::uint64_t most = limit.value_or(RecordRange::noEnd);
    SpillingSorter sorter(sort.isDescending, progress);
    const auto work = [&](const Batch& batch) {
        const BatchKeys keys(batch, sort, records.info(), progress);
        const auto entries = std::make_shared<SpillingSorter::Entries>();
        for (const Row row : keys.leadingRows(most))
            entries->add(keys.of(row), bytesOf(batch.records[row].number));
        return addLater(sorter, entries);
    };
    SortedNumbers sorted{.report =
                             records.scan({.columns = sort.key.addNeeds(ColumnChoice::only({}))}, work, progress)};
    if (sorted.report.isProvisional)
        return sortedNumbers(records, sort, limit, progress);

    sorted.numbers.reserve(std::min(most, sorted.report.intact + sorted.report.damaged));
    while (const std::optional<std::string_view> number = sorted.numbers.size() < most ? sorter.next() : std::nullopt)
        sorted.numbers.push_back(load<RecordNumber>(number->data()));
    if (!limit && sorted.report.damaged > 0) {
        for (const Problem& problem : sorted.report.problems) {
            if (problem.record && (sorted.numbers.empty() || sorted.numbers.back() != problem.record))
                sorted.numbers.push_back(*problem.record);
        }
    }
    return sorted;
}

RecordSetPtr sortRecords(RecordSetPtr records, RecordSort sort)
{
    Ordering ordering{sort.key, sort.isDescending};
    ordering.keysOf = [sort = std::move(sort)](const Batch& batch, const RecordSetInfo& info,
                                               const Progress& progress) {
        return [keys = BatchKeys(batch, sort, info, progress)](Row row) { return keys.of(row); };
    };
    return std::make_shared<SortedRecordSet>(std::move(records), std::move(ordering));
}

RecordSetPtr arrangeRecords(RecordSetPtr records, const std::vector<RecordNumber>& numbers)
{
    using Rank = std::pair<RecordNumber, std::uint64_t>;
    const auto ranks = std::make_shared<std::vector<Rank>>();
    ranks->reserve(numbers.size());
    for (const RecordNumber number : numbers)
        ranks->emplace_back(number, __builtin_bswap64(ranks->size())); // So that its bytes compare as it does.
    tbb::parallel_sort(*ranks);
    const auto keysOf = [ranks](const Batch& batch, const RecordSetInfo&, const Progress&) {
        return [&batch, ranks](Row row) {
            return bytesOf(std::ranges::lower_bound(*ranks, batch.records[row].number, {}, &Rank::first)->second);
        };
    };
    return std::make_shared<SortedRecordSet>(std::move(records), Ordering{.keysOf = keysOf});
}

} // namespace tensorscope
