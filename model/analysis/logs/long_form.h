#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The numbers of a log, with a record for each: its run, tag, step, wall_time and value. `log` must have its run, step
/// and time. Each record has the number of its event.
RecordSetPtr longFormOf(RecordSetPtr log);

} // namespace tensorscope
