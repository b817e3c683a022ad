#pragma once

#include "model/data/dtype.h"

#include <span>

namespace tensorscope {

/// The value of a float16, bfloat16 or float8 bit pattern.
float smallFloatValue(DType dtype, std::uint32_t bits);

/// Not for the two types that TensorFlow lacks, which are only read.
///
/// The nearest bit pattern, ties to even. What is too large becomes infinity, or NaN in a type that has none.
std::uint32_t smallFloatBits(DType dtype, double value);
/// The same for many values, stored at the width of the type.
void storeSmallFloats(DType dtype, std::span<const double> values, char* out);

} // namespace tensorscope
