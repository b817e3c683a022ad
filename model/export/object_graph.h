#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// A serialized object graph made true for these tensors: it follows their renaming, and no longer leads to
/// variables that are not among them.
std::string trimObjectGraph(std::string_view serialized, const std::vector<TensorInfo>& tensors);

} // namespace tensorscope
