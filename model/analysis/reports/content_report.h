#pragma once

#include "model/analysis/records/record_statistics.h"
#include "model/analysis/tensors/tensor_statistics.h"

namespace tensorscope {

Json listingJson(const DataSetProfile& profile);
Json listingJson(const TensorSet& tensors);

/// As text, piece by piece, since the JSON of 100,000 tensors would take far more memory than their figures.
void writeStatisticsJson(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics,
                         const std::function<void(std::string_view)>& write);

} // namespace tensorscope
