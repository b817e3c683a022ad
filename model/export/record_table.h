#pragma once

#include "model/analysis/records/column_profile.h"
#include "model/export/export_job.h"

namespace tensorscope {

/// The columns of a CSV or TSV file, and how each is written.
class RecordTable {
public:
    RecordTable(const std::vector<ColumnProfile>& columns, ExportJob& job);

    Buffer header() const;
    /// Whether the header and the form of the cells would be the same had the batch been profiled too.
    bool holds(const Batch& batch) const;
    Buffer rows(const Batch& batch) const;

private:
    struct Place {
        std::size_t position = 0;
        bool isBare = true; ///< No record has more than one value.
    };

    struct Cells;

    Cells cellsOf(std::span<const Column* const> columns, bool isBare, Row rowCount) const;

    std::vector<std::string> m_names;
    std::map<std::string, Place, std::less<>> m_places;
    ExportJob& m_job;
};

} // namespace tensorscope
