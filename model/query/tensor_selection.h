#pragma once

#include "model/analysis/tensors/tensor_statistics.h"
#include "model/query/filter/filter.h"

namespace tensorscope {

/// Some tensors, and what to make of them, in the order of these members.
struct TensorSelection {
    std::vector<std::string> patterns; ///< Exact names, else globs. None for all.
    std::vector<std::string> exclusions;
    RecordRange rows;
    std::string where;
    std::optional<std::uint64_t> limit;
    std::string slice;
    bool weightsOnly = false;
    std::vector<std::string> transposes; ///< "PATTERN=3,2,0,1"
    bool readableNames = false;
    std::vector<std::string> renames; ///< "REGEX=TEXT"

    bool operator==(const TensorSelection&) const = default;
};

/// Throws Error for a pattern that matches nothing, and for names that clash.
TensorSetPtr selectTensors(const TensorSetPtr& tensors, const TensorSelection& selection, Progress& progress);

/// The two sides of a comparison: both are selected from, and only A is transposed and renamed.
std::pair<TensorSetPtr, TensorSetPtr> selectForComparison(const TensorSetPtr& a, const TensorSetPtr& b,
                                                          const TensorSelection& selection, Progress& progress);

/// The transpositions that give TensorFlow's dense and convolution kernels PyTorch's layouts.
std::vector<std::string> pytorchTransposes(const TensorSetInfo& tensors);

/// The names that a filter over tensors may use.
const std::vector<std::string>& tensorFilterColumns();
/// Throws FilterError if it uses others, or compares them with what they can never be.
void requireTensorFilter(const Filter& filter);
bool needsStatistics(const Filter& filter);
/// `statisticsOf` gives null where they are not known.
std::vector<TensorId> filterTensors(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& filter,
                                    const std::function<const TensorStatistics*(TensorId)>& statisticsOf);

} // namespace tensorscope
