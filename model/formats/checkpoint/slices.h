#pragma once

#include "model/data/box.h"
#include "proto/checkpoint.pb.h"

namespace tensorscope {

/// The key under which one slice of a tensor is stored.
std::string sliceKey(std::string_view name, const tensorflow::TensorSliceProto& slice);

/// Where a slice lies in a tensor of this shape. It is not checked to lie inside.
Box sliceBox(const tensorflow::TensorSliceProto& slice, const Shape& shape);

} // namespace tensorscope
