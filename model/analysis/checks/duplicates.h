#pragma once

#include "model/data/record_set.h"
#include "model/data/row_set.h"

#include <mutex>

namespace tensorscope {

/// Finds the records that have the values of an earlier one, by a hash of each.
class DuplicateFinder {
public:
    struct Result {
        RowSet copies;
        RecordNumber firstCopy = RecordRange::noEnd;
        RecordNumber itsOriginal = 0;
    };

    /// For any core.
    void add(const Batch& batch);
    Result finish();

private:
    std::mutex m_mutex;
    std::vector<std::pair<std::uint64_t, RecordNumber>> m_hashes;
};

/// By these columns, or by all if none is named.
RowSet findDuplicates(const RecordSet& records, const std::vector<std::string>& columns, Progress& progress);

} // namespace tensorscope
