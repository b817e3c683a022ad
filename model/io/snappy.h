#pragma once

#include "model/io/byte_stream.h"

namespace tensorscope {

/// One raw snappy buffer, decoded. Nothing if it is corrupt or past the 2 GiB limit.
std::optional<Buffer> unsnappy(std::string_view compressed);

/// Reads TensorFlow's own framing: blocks of a big-endian size and one raw snappy buffer.
std::unique_ptr<ByteStream> openSnappyStream(const File& file, const Progress& progress, const RestartPoint& from);

/// Whether the start of the file could be such a block. Reads only a few bytes.
bool mayBeSnappyStream(const File& file);

} // namespace tensorscope
