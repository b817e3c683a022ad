#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"
#include "proto/tensor.pb.h"

namespace tensorscope {

/// Its variables or, if it has none, the constants of its graph.
TensorSetPtr openSavedModel(const Path& folder, Survey& survey);

/// Nothing for a rank that is not known.
std::optional<Shape> shapeOfPort(const tensorflow::TensorShapeProto& shape);

} // namespace tensorscope
