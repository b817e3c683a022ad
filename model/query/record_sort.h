#pragma once

#include "model/analysis/records/record_statistics.h"

namespace tensorscope {

struct SortKey {
    std::string column;
    Measure measure = Measure::Values; ///< Lists sort by their first item.
    bool isDescending = false;

    bool operator==(const SortKey&) const = default;
};

/// The records' numbers in that order. Ties keep theirs, and records without a value come last either way.
std::vector<RecordNumber> sortRecords(const RecordSet& records, const SortKey& key, Progress& progress);

} // namespace tensorscope
