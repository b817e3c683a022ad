#pragma once

#include "model/data/record_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// TFDS writes 64-bit numbers as strings, and unknown sizes in older files as null.
std::int64_t tfdsInteger(const Json& value);

/// Adds what a features.json of either generation says about each column. Throws if it is malformed.
void addTfdsHints(const Json& features, const Path& folder, RecordSetInfo& info, Survey& survey);

} // namespace tensorscope
