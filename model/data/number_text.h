#pragma once

#include "model/data/array.h"

namespace tensorscope {

struct NumberStyle {
    std::string_view separator; ///< Of two bytes at most.
    bool quotesNonFinite = false;
};

/// Appends integers or floats as Python's repr() writes them: the fewest digits that read back the same, and ".0" on a
/// whole float. What is not finite is NaN, Infinity or -Infinity. `sizes`, if given, gets the size of each text.
void appendNumbers(Buffer& out, Values values, NumberStyle style = {}, std::uint8_t* sizes = nullptr);

/// Whether appendNumbers() takes that type.
inline bool isPlainNumber(DType dtype)
{
    return kindOf(dtype) >= Kind::Signed && kindOf(dtype) <= Kind::Float;
}

} // namespace tensorscope
