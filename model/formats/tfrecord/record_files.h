#pragma once

#include "model/formats/source.h"

namespace tensorscope {

struct RecordFiles {
    std::vector<Path> paths;
    bool expectsAllShards = true;
    std::vector<Problem> problems; ///< Known without opening them.
};

/// TFRecord or ArrayRecord files as one data set, decoded as their first records suggest unless `as` says otherwise.
IndexedRecordsPtr openRecordFiles(const RecordFiles& files, const DecodeAs& as, Survey& survey);

} // namespace tensorscope
