#pragma once

#include "model/analysis/logs/log.h"
#include "model/query/record_selection.h"

namespace tensorscope {

/// The events that a view shows, with their run, step and time whichever columns it has chosen.
RecordSetPtr selectEvents(const IndexedRecordsPtr& stored, View view, Progress& progress);

/// The same by run and tag, in the order of logging.
Log selectLog(const IndexedRecordsPtr& stored, View view, Progress& progress);

} // namespace tensorscope
