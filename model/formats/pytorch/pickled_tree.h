#pragma once

#include "model/data/tensor_set.h"
#include "model/formats/pytorch/pickle.h"

namespace tensorscope {

/// Calls `visit` for each tensor in a pickle, with its name and its role, and returns the other values. Throws
/// PastLimit for a tree that is too deep, or that its references multiply too often.
Json walkPickle(const Pickle& pickle, const std::function<void(TensorInfo, const Pickled&)>& visit,
                const Progress& progress);

} // namespace tensorscope
