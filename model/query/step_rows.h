#pragma once

#include "model/data/row_set.h"
#include "model/query/step_counts.h"

namespace tensorscope {

/// Records as a row for each step, numbered over all of them. A damaged record is one row, and one without steps none.
///
/// A row's number depends on all the records before it, so their steps are counted a stretch ahead of whatever needs
/// numbers.
class StepRows final : public IndexedRecordSet {
public:
    /// `counts` are those of the same records, or none yet.
    StepRows(IndexedRecordsPtr records, std::shared_ptr<StepCounts> counts);

    const RecordSetInfo& info() const override { return m_info; }
    IndexState indexState() const override;
    ScanReport buildIndex(Progress& progress) const override;
    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override;
    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override;

    /// These two are for a row that has been counted, and read nothing.
    RecordNumber recordOf(RecordNumber row) const { return m_counts->recordOf(row); }
    std::uint64_t stepOf(RecordNumber row) const { return row - startOf(recordOf(row)); }
    /// Of these records, as far as they have been counted.
    RowSet countedRowsOf(const RowSet& records) const;
    RecordRange rowsOf(RecordRange records, Progress& progress) const;
    RowSet rowsOf(const RowSet& records, Progress& progress) const;

private:
    class Delivery;

    RecordNumber startOf(RecordNumber record) const { return m_counts->startOf(record); }
    /// The records from `first` on that can be delivered next, counting more of them if there are none.
    RecordRange stretchFrom(RecordNumber first, RecordNumber endOfRows, Progress& progress) const;
    void countUpTo(RecordNumber endOfRecords, Progress& progress) const;
    void countPast(RecordNumber row, Progress& progress) const;

    IndexedRecordsPtr m_records;
    RecordSetInfo m_info;
    std::shared_ptr<StepCounts> m_counts;
};

} // namespace tensorscope
