#pragma once

#include "model/analysis/tensors/tensor_comparison.h"

namespace tensorscope {

/// Pairs tensors that are only in A with those only in B that have the same sizes, in any order of axes. Equal first
/// values count most, then the words that their names share. Where two fit equally well, none is suggested.
void suggestRenames(const TensorSet& a, const TensorSet& b, std::vector<TensorChange>& changes,
                    const Progress& progress);

} // namespace tensorscope
