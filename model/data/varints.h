#pragma once

#include "model/io/buffer.h"

namespace tensorscope {

/// Appends packed varints to `out` as 64-bit integers. False, with `out` as it was, if one is cut short or too long.
bool decodeVarints(std::string_view packed, Buffer& out);

} // namespace tensorscope
