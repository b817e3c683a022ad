#pragma once

#include "model/query/tensor_filter.h"
#include "model/view/view.h"

namespace tensorscope {

/// Those that a view shows, in its order. Statistics are worked out where they are needed, unless `known` is given.
/// Throws Error for a pattern that matches nothing.
std::vector<TensorId> chooseTensors(const TensorSet& tensors, const View& view, Progress& progress,
                                    const StatisticsLookup& known = {});
/// Slices, transposes and renames these as the view says. Throws Error for names that clash.
TensorSetPtr shapeTensors(const TensorSetPtr& tensors, std::span<const TensorId> ids, const View& view);
/// Both of those.
TensorSetPtr selectTensors(const TensorSetPtr& tensors, const View& view, Progress& progress);

/// The two sides of a comparison: both are selected from, and only A is transposed and renamed.
std::pair<TensorSetPtr, TensorSetPtr> selectForComparison(const TensorSetPtr& a, const TensorSetPtr& b,
                                                          const View& view, Progress& progress);

/// The patterns that name no tensor.
std::vector<std::string> unmatchedPatterns(const TensorSetInfo& tensors, std::vector<std::string> patterns);
/// The transpositions that give TensorFlow's dense and convolution kernels PyTorch's layouts.
std::vector<std::string> pytorchTransposes(const TensorSetInfo& tensors);

/// For a view of just this tensor: one that gives a slice of what it gave. Throws Error.
View slicedFurther(const TensorSet& tensors, TensorId id, View view, const std::string& slice);

} // namespace tensorscope
