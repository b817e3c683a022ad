#pragma once

#include "model/formats/stored/chunk_codecs.h"
#include "model/formats/stored/value_source.h"

namespace tensorscope {

inline constexpr std::uint64_t maxChunksOfTensor = 16'000'000;

/// One chunk as it is stored.
struct StoredChunk {
    std::uint64_t size = 0;
    std::vector<ChunkCodec> codecs;
    /// Fills a span from an offset in the chunk. Throws Damage.
    std::function<void(std::uint64_t, std::span<char>)> read;
};

/// A tensor that is cut into chunks of one shape. Those at its edges are stored at full size too.
struct GridLayout {
    Path file;
    Shape chunkShape;
    Shape strides; ///< Within a chunk, in items. None for row-major order.
    bool bigEndian = false;
    std::string fill; ///< The item that stands where there is no chunk. Empty for zeros.
    /// By its position in the grid. Throws Damage.
    std::function<std::optional<StoredChunk>(const Shape&, const Progress&)> find;
    Json details = Json::object();
};

ValueSourcePtr gridValues(DType dtype, Shape shape, GridLayout layout);
/// How many chunks there are along each axis.
Shape gridShape(const Shape& shape, const Shape& chunkShape);
/// Empty unless a tensor cannot be cut so, or not within our limits.
std::string gridDefect(DType dtype, const Shape& shape, const Shape& chunkShape);

/// A tensor that can only be decoded whole, when it is first needed. `decode` throws Damage.
ValueSourcePtr decodedValues(DType dtype, Shape shape, Path file, std::function<Array(const Progress&)> decode);

} // namespace tensorscope
