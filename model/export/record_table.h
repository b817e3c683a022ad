#pragma once

#include "model/analysis/records/column_profile.h"
#include "model/export/export_job.h"

#include <atomic>

namespace tensorscope {

/// The columns of a CSV or TSV file, and how each is written.
class RecordTable {
public:
    RecordTable(const std::vector<ColumnProfile>& columns, ExportJob& job);

    Buffer header() const;
    /// Whether the header and the form of the cells would be the same had the batch been profiled too.
    bool holds(const Batch& batch) const;
    Buffer rows(const Batch& batch) const;
    /// Tells the job what the rows so far could not keep apart.
    void noteLosses() const;

private:
    struct Place {
        std::size_t position = 0;
        bool isBare = true; ///< No record has more than one value.
        // What has been written as bare cells.
        mutable std::atomic<bool> hasEmptyList = false;
        mutable std::atomic<bool> hasEmptyString = false;
        mutable std::atomic<bool> hasAbsence = false;
        mutable std::atomic<bool> hasText = false;
        mutable std::atomic<bool> hasNumbers = false;

        void note(std::span<const Column* const> columns, Row intactRows) const;
    };

    struct Cells;

    Cells cellsOf(std::span<const Column* const> columns, bool isBare, Row rowCount) const;

    std::vector<std::string> m_names;
    std::map<std::string, Place, std::less<>> m_places;
    ExportJob& m_job;
};

} // namespace tensorscope
