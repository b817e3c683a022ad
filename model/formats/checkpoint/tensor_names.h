#pragma once

#include "model/data/tensor_set.h"

namespace tensorscope {

/// Gives a checkpoint's tensors their readable names and their roles, from their keys and, where there is one, the
/// serialized object graph. When in doubt, a tensor is a weight. No two tensors get the same name.
///
/// `checksumOf` tells which of an exported model's tensors are second copies.
void nameTensors(std::vector<TensorInfo>& tensors, std::string_view objectGraph = {},
                 const std::function<std::uint32_t(TensorId)>& checksumOf = {});

} // namespace tensorscope
