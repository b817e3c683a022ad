#pragma once

#include "model/analysis/layers/families.h"
#include "model/view/view.h"

namespace tensorscope {

/// The families among `selected`, which the view selects from `stored`. They are those of the whole model, so that a
/// filter does not change which number counts the layers.
std::vector<Family> familiesOfSelection(const TensorSetPtr& stored, const TensorSetInfo& selected, const View& view,
                                        Progress& progress);

/// The last save that opens before the view's own, shaped as the view shapes that. Throws Error if there is none.
TensorSetPtr saveBefore(const View& view, Progress& progress);

} // namespace tensorscope
