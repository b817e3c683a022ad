#pragma once

#include "model/analysis/matrices/matrix_form.h"
#include "model/data/record_set.h"

namespace tensorscope {

struct Neighbour {
    std::int64_t row = 0;
    double cosine = 0;
};

/// The other rows with the greatest cosine to `row`, the nearest first. A row that is zero or not finite has no
/// direction: it is nobody's neighbour, and asking for its own throws Error.
std::vector<Neighbour> nearestRows(const TensorSet& tensors, TensorId id, std::uint64_t row, std::uint64_t count,
                                   Progress& progress);

/// `names` may be null.
Json neighboursJson(const std::vector<Neighbour>& neighbours, const IdNames* names);

} // namespace tensorscope
