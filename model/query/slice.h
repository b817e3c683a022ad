#pragma once

#include "model/data/derived_tensors.h"

namespace tensorscope {

/// Narrows a tensor by NumPy's basic indexing, such as "2, :, 1:9:2" or "..., -1". Throws Error.
Derivation sliced(const Derivation& tensor, std::string_view slice);

} // namespace tensorscope
