#pragma once

#include "model/data/record_set.h"
#include "model/data/row_set.h"
#include <mutex>

namespace tensorscope {

/// Records as a row for each step, numbered over all of them. A damaged record is one row, and one without steps none.
///
/// A row's number depends on all the records before it, so their steps are counted a stretch ahead of whatever needs
/// numbers. That keeps 8 bytes a record.
class StepRows final : public IndexedRecordSet {
public:
    explicit StepRows(IndexedRecordsPtr records);

    const RecordSetInfo& info() const override { return m_info; }
    IndexState indexState() const override;
    ScanReport buildIndex(Progress& progress) const override;
    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override;
    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override;

    /// These two are for a row that has been counted, and read nothing.
    RecordNumber recordOf(RecordNumber row) const;
    std::uint64_t stepOf(RecordNumber row) const { return row - startOf(recordOf(row)); }
    RecordRange rowsOf(RecordRange records, Progress& progress) const;
    RowSet rowsOf(const RowSet& records, Progress& progress) const;

private:
    class Delivery;

    RecordNumber countedRecords() const;
    /// The first row of a record, or the end of those that have been counted.
    RecordNumber startOf(RecordNumber record) const;
    ScanReport countUpTo(RecordNumber endOfRecords, Progress& progress) const;
    void countPast(RecordNumber row, Progress& progress) const;

    IndexedRecordsPtr m_records;
    RecordSetInfo m_info;
    mutable std::mutex m_mutex;
    mutable std::vector<RecordNumber> m_starts = {0};
    mutable bool m_isCounted = false;
};

} // namespace tensorscope
