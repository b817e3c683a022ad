#pragma once

#include "model/data/numbers.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

struct Sought {
    enum class Kind : std::uint8_t { Nan, Infinity, NonFinite, Value };

    Kind kind = Kind::NonFinite;
    Number value = 0;
};

/// The row-major number of the first such item of a numeric tensor from `start` on, going round to the beginning.
std::optional<std::uint64_t> findItem(const TensorSet& tensors, TensorId id, Sought sought, std::uint64_t start,
                                      Progress& progress);

} // namespace tensorscope
