#pragma once

#include "model/analysis/checks/finding.h"
#include "model/analysis/matrices/matrix_profile.h"

namespace tensorscope {

/// Whether training is meant to fill all of this tensor, with enough lines to say what a usual one is.
bool isWorthMatrixChecks(const TensorSetInfo& tensors, TensorId id);

/// Dead rows, outlier channels and low rank, of a finite tensor that is worth it. Only the id, the count, the lines and
/// the message of each finding are set. It takes one pass, and two more for a matrix that looks collapsed.
std::vector<Finding> checkMatrix(const TensorSet& tensors, TensorId id, Progress& progress);

} // namespace tensorscope
