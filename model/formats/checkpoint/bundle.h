#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

inline constexpr std::string_view objectGraphKey = "_CHECKPOINTABLE_OBJECT_GRAPH";

Path bundleDataPath(const Path& prefix, int shard, int shardCount);

/// A checkpoint in the V2 format: PREFIX.index and its data files.
TensorSetPtr openBundle(const Path& prefix, Survey& survey, const std::function<void(TensorSetInfo&)>& addToInfo = {});

} // namespace tensorscope
