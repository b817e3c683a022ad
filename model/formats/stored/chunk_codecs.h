#pragma once

#include "model/io/buffer.h"
#include <span>

namespace tensorscope {

inline constexpr std::uint64_t maxChunkBytes = 2 * GiB;

/// What a writer may do to the bytes of a chunk.
enum class ChunkCodec : std::uint8_t { Zlib, Gzip, Zstd, Brotli, Blosc, Shuffle, Fletcher32, Crc32c };

/// Undoes codecs, given in the order in which they were applied, and checks their checksums. The result has `size`
/// bytes. Throws Damage.
Buffer decodeChunk(Buffer stored, std::span<const ChunkCodec> codecs, std::uint64_t size, std::size_t itemWidth);

/// One of the codecs that compress. The result has at most `limit` bytes. Throws Damage.
Buffer decompress(ChunkCodec codec, std::string_view compressed, std::uint64_t limit);

} // namespace tensorscope
