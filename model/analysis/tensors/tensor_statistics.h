#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

struct TensorStatistics {
    Summary summary; ///< Has no figures if there is a problem.
    std::optional<Problem> problem;
};

/// Reads and checks the whole tensor, on all cores.
TensorStatistics summariseTensor(const TensorSet& tensors, TensorId id, const SummaryOptions& options,
                                 Progress& progress);

std::vector<TensorStatistics> summariseTensors(const TensorSet& tensors, const SummaryOptions& options,
                                               Progress& progress);

/// The name, dtype and shape of a tensor.
Json tensorJson(const TensorInfo& tensor);

} // namespace tensorscope
