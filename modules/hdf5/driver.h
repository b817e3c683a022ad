#pragma once

#include <cstdint>
#include <hdf5.h>
#include <optional>

namespace tensorscope {

/// Opens the file at the other end of the channel. Negative if that fails.
hid_t openThroughChannel();

struct ChunkPlace {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint32_t skippedFilters = 0;
};

/// Where a chunk lies, without reading it. Nothing if it was never written; throws if the index is damaged.
std::optional<ChunkPlace> locateChunk(hid_t dataset, const hsize_t* firstItem);

} // namespace tensorscope
