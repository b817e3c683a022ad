#pragma once

#include "model/analysis/logs/log.h"
#include "model/items/tensor_tree.h"

namespace tensorscope {

/// Whether this tab of a log shows its tags, rather than its records. The first has no name until it is chosen.
bool isTabOfTags(std::string_view tab);

std::string tabShowing(Logged kind);

/// The tags of a log, nested by their slashes.
TreeNode::List tagTree(const Log& log);

} // namespace tensorscope
