#include "model/query/listed_records.h"

#include "model/data/record_adapter.h"
#include "model/query/record_sort.h"

namespace tensorscope {
namespace {

class ListedRecordSet final : public RecordAdapter {
public:
    ListedRecordSet(const IndexedRecordsPtr& records, RowSet numbers, std::vector<Problem> problems)
        : RecordAdapter(filterRecords(records, Filter::ofRecords(numbers))), m_records(records),
          m_numbers(std::move(numbers)), m_problems(std::move(problems))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        ScanReport report = areFew() ? readEach(request, work, progress) : RecordAdapter::scan(request, work, progress);
        report.problems = m_problems;
        return report;
    }

private:
    /// Reading one by its number may mean going through a few megabytes before it.
    bool areFew() const { return m_numbers.size() <= info().storedBytes() / (4 * MiB); }

    ScanReport readEach(const ScanRequest& request, const BatchWork& work, Progress& progress) const
    {
        std::vector<RecordNumber> numbers = m_numbers.first(m_numbers.size());
        std::erase_if(numbers, [&request](RecordNumber number) {
            return number < request.range.first || number >= request.range.end;
        });
        ScanReport report;
        bool goesOn = true;
        const auto visit = [&](const Batch& batch) {
            if (!goesOn)
                return;
            report.intact += batch.intactCount();
            const InOrder rest = work(batch);
            goesOn = !rest || rest();
        };
        m_records->read(numbers, request.columns, visit, progress);
        return report;
    }

    IndexedRecordsPtr m_records;
    RowSet m_numbers;
    std::vector<Problem> m_problems;
};

} // namespace

RecordSetPtr listedRecords(const IndexedRecordsPtr& records, const std::vector<RecordNumber>& numbers,
                           std::vector<Problem> problems)
{
    RowSet set;
    for (const RecordNumber number : numbers)
        set.add(number);
    return arrangeRecords(std::make_shared<ListedRecordSet>(records, std::move(set), std::move(problems)), numbers);
}

} // namespace tensorscope
