#pragma once

#include <cstdint>
#include <string_view>

namespace tensorscope {

/// How the programs talk to the helper that runs libhdf5, which a damaged file can crash.
///
/// A message is its size as 64 bits, and then JSON in the form of CBOR. The helper is sent one request:
///
///     {"job": "list" | "chunks" | "values", "path": of a data set, for the last two}
///
/// It never opens the file. It sends {"read": offset, "count": n}, and gets that many bytes back as they are. Each of
/// its other messages has one of the keys below, between {"started": true} and {"done": true}.
///
///     group    its path, with "attributes"
///     dataset  its path, with "attributes", "shape" and "type" (as NumPy describes it, or "string"), and one of
///              "offset", "chunk_shape", "is_inline" and "unsupported"; none if it was never written
///     chunks   for the last data set: four numbers a chunk, its number, offset, size and the filters that it skips;
///              the last such message has "is_last"
///     values   for the last data set: its bytes, or a list of them for strings
///     failed   the path of something that cannot be read, with "has_unknown_version" if that is why
namespace hdf5 {

inline constexpr std::string_view helperName = "hdf5";
inline constexpr std::uint64_t largestMessage = 1 << 30;

} // namespace hdf5

} // namespace tensorscope
