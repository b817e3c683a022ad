#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"

namespace tensorscope {

/// The plainest difference between two distributions, as in "median 0, then 0.35".
std::string movementBetween(const Summary& a, const Summary& b, const ColumnHint& hint);

} // namespace tensorscope
