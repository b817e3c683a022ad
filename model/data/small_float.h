#pragma once

#include "model/data/dtype.h"

namespace tensorscope {

/// The value of a float16, bfloat16 or float8 bit pattern.
float smallFloatValue(DType dtype, std::uint32_t bits);

/// The nearest bit pattern, ties to even. What is too large becomes infinity, or NaN in a type that has none.
std::uint32_t smallFloatBits(DType dtype, double value);

} // namespace tensorscope
