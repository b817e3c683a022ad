#pragma once

#include "model/io/byte_stream.h"

namespace tensorscope {

/// The codec whose header `bytes` start with: Gzip, Zlib or None.
Codec deflateWrapper(std::string_view bytes);

/// Reads gzip members or zlib streams, as many as follow one another.
std::unique_ptr<ByteStream> openInflateStream(const File& file, Codec codec, const Progress& progress,
                                              const RestartPoint& from);

/// Changes whenever restart points saved earlier can no longer be used.
std::string inflateStateVersion();

} // namespace tensorscope
