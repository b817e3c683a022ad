#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/analysis/tensors/tensor_statistics.h"

namespace tensorscope {

/// What is wrong with tensors whose statistics are known, one for each. It reads only to find where a bad value is.
CheckReport checkTensors(const TensorSet& tensors, std::span<const TensorStatistics> statistics, Progress& progress);

} // namespace tensorscope
