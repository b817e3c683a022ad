#pragma once

#include "model/data/record_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// Gives the bands of an export from Earth Engine their shape, from the mixer.json that is named as its files are.
void addPatchShapes(RecordSetInfo& info, Survey& survey);

} // namespace tensorscope
