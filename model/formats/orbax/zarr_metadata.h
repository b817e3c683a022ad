#pragma once

#include "model/data/array.h"
#include "model/data/json.h"
#include "model/formats/stored/chunk_codecs.h"

namespace tensorscope {

/// What .zarray or zarr.json says of an array.
struct ZarrMetadata {
    /// Chunks are stored together under one key, with an index of them.
    struct Sharding {
        Shape shardShape;
        bool isIndexFirst = false;
        bool hasIndexChecksum = false;
    };

    int version = 2;
    DType dtype = DType::Untyped;
    Shape shape;
    Shape chunkShape;
    std::vector<std::size_t> axisOrder; ///< Within a chunk, outermost first.
    bool isBigEndian = false;
    std::vector<ChunkCodec> codecs;
    std::optional<Sharding> sharding;
    std::optional<std::string> fill; ///< One item, in the stored byte order.
    std::string keyStart;
    char keySeparator = '.';
    std::string unsupported; ///< Set if the values are stored in a way that we do not read.

    /// Nothing for a group. Throws Damage.
    static std::optional<ZarrMetadata> parse(std::string_view text);

    /// That of a chunk or, where there are such, of a shard.
    std::string keyOf(const Shape& position) const;
};

} // namespace tensorscope
