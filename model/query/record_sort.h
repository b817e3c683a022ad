#pragma once

#include "model/query/filter/filter.h"

namespace tensorscope {

/// An order of records. Ties keep theirs, and records without a value come last either way.
struct RecordSort {
    Filter key;
    bool isDescending = false;
};

struct SortedNumbers {
    std::vector<RecordNumber> numbers; ///< Those of damaged records come last.
    ScanReport report;
};

/// With a limit, it gives only that many, all of them intact.
SortedNumbers sortedNumbers(const RecordSet& records, const RecordSort& sort, std::optional<std::uint64_t> limit,
                            Progress& progress);

/// The same records, which come in that order when they are scanned as shown.
RecordSetPtr sortRecords(RecordSetPtr records, RecordSort sort);
/// The same for an order that is known already. `numbers` must have all of them.
RecordSetPtr arrangeRecords(RecordSetPtr records, const std::vector<RecordNumber>& numbers);

} // namespace tensorscope
