#pragma once

#include "model/analysis/checks/record_checks.h"
#include "model/analysis/tensors/tensor_statistics.h"

namespace tensorscope {

using StatisticsOf = std::function<const TensorStatistics&(TensorId)>;

/// What their statistics show to be wrong with tensors. It reads only to find where a bad value is.
CheckReport checkTensorFigures(const TensorSet& tensors, const StatisticsOf& statisticsOf, Progress& progress);
/// What only another pass over the matrices shows.
void addMatrixFindings(const TensorSet& tensors, const StatisticsOf& statisticsOf, CheckReport& report,
                       Progress& progress);
/// Both of those.
CheckReport checkTensors(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics, Progress& progress);

} // namespace tensorscope
