#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// TFRecord files as one data set, decoded as their first records suggest unless `as` says otherwise.
RecordSetPtr openRecordFiles(const std::vector<Path>& paths, bool expectsAllShards, const DecodeAs& as);

/// Whether a file without one intact record is still best reported as damaged records: zeroed, or cut at its start.
bool looksRuined(const File& file, bool hasRecordName);

} // namespace tensorscope
