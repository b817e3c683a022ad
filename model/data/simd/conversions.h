#pragma once

#include "model/io/buffer.h"

#include <cstdint>
#include <span>

/// Loops that are compiled for several instruction sets, of which Highway picks the best when the program runs.
namespace tensorscope::simd {

void widenBFloat16(std::span<const std::uint16_t> items, float* out);
void widenFloat16(std::span<const std::uint16_t> items, float* out);

/// These round as smallFloatBits() does.
void narrowToBFloat16(std::span<const float> items, std::uint16_t* out);
void narrowToFloat16(std::span<const float> items, std::uint16_t* out);

/// Appends packed varints to `out` as 64-bit integers. False, with `out` as it was, if one is cut short or too long.
bool decodeVarints(std::string_view packed, Buffer& out);

} // namespace tensorscope::simd
