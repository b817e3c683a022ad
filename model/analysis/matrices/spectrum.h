#pragma once

#include "model/analysis/matrices/matrix_profile.h"

namespace tensorscope {

/// The square of that side is held in memory, as doubles.
inline constexpr std::int64_t maxSpectrumSide = 8192;

/// All of them, the greatest first. Those under 1e-7 of that one are lost in rounding, and given as 0. The matrix must
/// be finite. Throws Error if its shorter side is past the limit.
std::vector<double> singularValues(const TensorSet& tensors, TensorId id, const MatrixForm& form, Progress& progress);

/// For each line of a matrix, whether it counts.
using KeptLines = BySide<std::vector<bool>>;

/// False if the profile's sample shows that no `rank` directions hold `share` of the sum of squares. It reads nothing.
bool mayHaveRank(const MatrixProfile& profile, const KeptLines& kept, std::size_t rank, double share);

/// The share of the sum of squares that each of the first `count` directions holds. It takes two passes, and the sums
/// of these are never too high.
std::vector<double> leadingShares(const TensorSet& tensors, TensorId id, const MatrixForm& form, const KeptLines& kept,
                                  std::size_t count, Progress& progress);

} // namespace tensorscope
