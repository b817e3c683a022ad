#pragma once

#include "model/data/record_set.h"
#include "model/data/tensor_set.h"
#include "model/items/tree_model.h"

/// The trees that show one record or one piece of metadata.
namespace tensorscope {

/// The target of a node that stands for values.
struct Inspected {
    std::string column; ///< Empty for what is nested inside a value.
    Array array;
};

TreeNode::List recordTree(const std::shared_ptr<const Record>& record, const RecordSetInfo& info,
                          const ColumnHints& hints);
TreeNode::List jsonTree(const std::shared_ptr<const Json>& json);

TreeNode::List tensorFacts(const TensorSet& tensors, TensorId id);

} // namespace tensorscope
