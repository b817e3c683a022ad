#pragma once

#include "model/data/row_set.h"
#include "model/view/view.h"

namespace tensorscope {

/// Where the marks of a view are in the files as they are now.
struct FoundMarks {
    std::vector<Mark> marks; ///< In order, each with its fingerprint. A record that has moved takes its mark along.
    std::vector<Mark> lost;  ///< Their records are gone or changed, or can no longer be told from their copies.
    std::size_t moved = 0;

    RowSet records() const;
    /// Empty if all are where they were.
    std::string warning() const;
};

FoundMarks findMarks(const IndexedRecordSet& stored, const std::vector<Mark>& marks, Progress& progress);

/// For these rising numbers, which must have been indexed. Damaged records get none.
std::vector<Mark> marksFor(const IndexedRecordSet& stored, std::span<const RecordNumber> numbers, Progress& progress);

} // namespace tensorscope
