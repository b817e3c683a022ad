#pragma once

#include "model/analysis/matrices/matrix_form.h"

namespace tensorscope {

/// The filters of a convolution, one for each output.
struct FilterBank {
    std::int64_t count = 0;
    std::int64_t height = 0;
    std::int64_t width = 0;
    std::int64_t channels = 0;  ///< 3 for colour, else 1.
    std::vector<double> values; ///< In the order of those four.
};

/// The most values that are shown at once.
inline constexpr std::int64_t maxFilterValues = 1 << 21;

/// A kernel whose filters are more than a point, and small enough to be pictures.
bool hasFilters(const TensorSetInfo& tensors, TensorId id);

/// The axes as filters are shown. A depthwise kernel has a filter for each of its inputs.
KernelAxes filterAxesOf(const TensorSetInfo& tensors, TensorId id);

/// What the filters do with one input, or if that is unset with the first three as red, green and blue.
FilterBank readFilters(const TensorSet& tensors, TensorId id, std::optional<std::int64_t> input, Progress& progress);

} // namespace tensorscope
