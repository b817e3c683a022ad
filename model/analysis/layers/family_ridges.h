#pragma once

#include "model/analysis/layers/families.h"
#include "model/analysis/summary/ridge.h"

namespace tensorscope {

/// A family's histograms by depth, over the same bins. Of a very deep one they are evenly spread, and the experts of
/// a layer count together.
std::vector<Ridge> familyRidges(const TensorSet& tensors, const Family& family, Progress& progress);

} // namespace tensorscope
