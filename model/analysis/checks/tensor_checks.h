#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/analysis/tensors/tensor_statistics.h"

namespace tensorscope {

/// What is wrong with tensors whose statistics are known. It reads only to find where a bad value is.
CheckReport checkTensors(const TensorSet& tensors, const std::function<const TensorStatistics&(TensorId)>& statisticsOf,
                         Progress& progress);
CheckReport checkTensors(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics, Progress& progress);

} // namespace tensorscope
