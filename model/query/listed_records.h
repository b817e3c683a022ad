#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Some records that a scan has found, shown in the order of `numbers`. Its scans tell of the `problems` that the first
/// one met, since what was lost there might have been among them.
RecordSetPtr listedRecords(const IndexedRecordsPtr& records, const std::vector<RecordNumber>& numbers,
                           std::vector<Problem> problems);

} // namespace tensorscope
