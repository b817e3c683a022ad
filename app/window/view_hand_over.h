#pragma once

#include "model/loader/opening.h"

#include "model/items/tensor_tree.h"
#include <QString>

namespace tensorscope {

/// What goes along when the user steps from one source to its sibling.

/// From save to save: the filter, the order, the tab and the tensor.
ViewChoice handOverToSave(const View& from);

/// From split to split: how records are read, if the other has not been seen yet. One that is open, with these
/// `columns`, only gets names for those that have none.
ViewChoice handOverToSplit(const View& from, const std::vector<std::pair<QString, std::string>>& columns);

/// What a click on a column, a tensor or a group of them does. A blank part is the source itself.
void goToPart(const NamedPart& part, View& view);

/// Whether this tab shows the effect of a filter or a scope on tensors.
bool showsSelectedTensors(std::string_view tab);

} // namespace tensorscope
