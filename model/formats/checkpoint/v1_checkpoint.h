#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// A checkpoint from before bundles, whose values are inside its tables: one file, or one for each shard.
TensorSetPtr openV1Checkpoint(const std::vector<Path>& files, Survey& survey);

} // namespace tensorscope
