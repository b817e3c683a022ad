#pragma once

#include "model/formats/stored/value_source.h"

namespace tensorscope {

/// How stored numbers become the values that they stand for: (stored - zero point) * scale.
struct Scaling {
    ValueSourcePtr scales;
    ValueSourcePtr zeroPoints; ///< Null for zeros.
    /// Where there are several scales, the axis along which they change. It counts from the end if negative.
    std::int64_t axis = 0;
    /// If not 0, the scales have the tensor's rank, and each is for this many items along that axis.
    std::int64_t blockSize = 0;
};

/// As float32.
ValueSourcePtr scaledValues(ValueSourcePtr stored, Scaling scaling);

/// Scales or zero points that are at hand.
ValueSourcePtr listedValues(std::vector<double> values, const Path& file);

} // namespace tensorscope
