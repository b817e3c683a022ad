#pragma once

#include "model/analysis/matrices/nearest.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

/// The other rows with the greatest cosine to `row`, the nearest first. Throws Error if that has no direction.
std::vector<Neighbour> nearestRows(const TensorSet& tensors, TensorId id, std::uint64_t row, std::uint64_t count,
                                   Progress& progress);

} // namespace tensorscope
