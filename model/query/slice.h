#pragma once

#include "model/data/derived_tensors.h"

namespace tensorscope {

/// Narrows a tensor by NumPy's basic indexing, such as "2, :, 1:9:2" or "..., -1". Throws Error.
Derivation sliced(const Derivation& tensor, std::string_view slice);

/// The slice of the stored tensor that has these items, with their axes in stored order and any new ones last.
std::string sliceText(const Derivation& tensor);

} // namespace tensorscope
