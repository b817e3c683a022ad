#pragma once

#include "model/analysis/tensors/tensor_comparison.h"
#include "model/analysis/tensors/tensor_statistics.h"
#include "model/query/filter/filter.h"

namespace tensorscope {

/// Gives null where they are not known.
using StatisticsLookup = std::function<const TensorStatistics*(TensorId)>;

/// The names that a filter over tensors may use.
const std::vector<std::string>& tensorFilterColumns();
/// Throws FilterError if it uses others, or compares them with what they can never be.
void requireTensorFilter(const Filter& filter);
bool needsStatistics(const Filter& filter);

std::vector<TensorId> filterTensors(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& filter,
                                    const StatisticsLookup& statisticsOf, const Progress& progress);
/// Ties keep their order, and tensors without a value come last either way.
std::vector<TensorId> sortTensors(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& key,
                                  bool isDescending, const StatisticsLookup& statisticsOf, const Progress& progress);

/// The further names that a filter over a comparison may use.
const std::vector<std::string>& comparisonFilterColumns();
/// Whether a filter uses any of those. False if it does not parse.
bool isAboutComparison(const std::string& filter);
/// The changes for which it holds. Its other names are those of A's tensor, or of B's if only that has it.
std::vector<TensorChange> filterChanges(const std::vector<TensorChange>& changes, const TensorSet& a,
                                        const TensorSet& b, const Filter& filter, Progress& progress);

} // namespace tensorscope
