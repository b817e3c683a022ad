#pragma once

#include "model/formats/framing/shards.h"

namespace tensorscope {

/// Where a pass over files starts, and what it delivers.
struct ChunkScan {
    std::vector<Lane> lanes;
    IndexMark start;              ///< In the first file of a single lane.
    RecordNumber firstNumber = 0; ///< Of the record there.
    RecordRange range;
};

using ChunkWork = std::function<InOrder(const std::shared_ptr<Chunk>&)>;

/// Finds records and hands them to `work` in numbered chunks, on all cores, extending the files' indexes on the way.
void scanChunks(const Shards& shards, const ChunkScan& scan, const ChunkWork& work, Progress& progress);

} // namespace tensorscope
