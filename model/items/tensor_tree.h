#pragma once

#include "model/data/tensor_set.h"
#include "model/items/tree_model.h"

namespace tensorscope {

/// The target of a node that stands for a column or a tensor, or for a group of them.
struct NamedPart {
    std::string name;  ///< Empty for a group.
    std::string scope; ///< What the names in a group start with. A tensor has its readable name here.
    std::string tab;   ///< Of a log: the one that shows it best.
};

struct TensorTree {
    TreeNode::List nodes;
    std::vector<TensorId> order; ///< Natural order, with the weights first.
};

/// Tensors by their readable names as a hierarchy, with parameters and bytes added up for each branch.
TensorTree tensorTree(const TensorSetInfo& tensors);

/// "1.2 M"
QString roughCount(std::uint64_t count);

} // namespace tensorscope
