#pragma once

#include "model/data/record_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// Adds files of TFRecords to `info`. Those that cannot be read become its problems, unless none can.
void addRecordFiles(const std::vector<Path>& paths, RecordSetInfo& info, Survey& survey);

} // namespace tensorscope
