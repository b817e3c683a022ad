#pragma once

#include "model/analysis/summary/bucket.h"

#include <optional>

namespace tensorscope {

/// The least and the greatest value without far outliers and sentinels, if those would squeeze everything else into a
/// few bins.
template <typename T>
std::optional<std::pair<T, T>> bulkRange(const Buckets<T>& buckets, std::uint64_t total);

} // namespace tensorscope
