#pragma once

#include "model/data/tensor_set.h"
#include "model/formats/checkpoint/object_tree.h"

#include <absl/container/flat_hash_map.h>

namespace tensorscope {

using TensorsByKey = absl::flat_hash_map<std::string_view, TensorInfo*>;

/// Improves on the names and roles that the keys gave. The names may still clash.
void nameByGraph(const ObjectTree::Graph& graph, const TensorsByKey& byKey,
                 const std::function<std::uint32_t(const TensorInfo&)>& checksumOf);

} // namespace tensorscope
