#pragma once

#include "model/analysis/layers/change_overview.h"
#include "model/analysis/records/record_comparison.h"
#include "model/analysis/tensors/tensor_comparison.h"

namespace tensorscope {

Json comparisonJson(const RecordComparison& comparison);
Json comparisonJson(const TensorComparison& comparison, const ChangeOverview& overview, const TensorSet& b);

} // namespace tensorscope
