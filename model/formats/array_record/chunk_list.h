#pragma once

#include "model/data/problem.h"
#include "model/io/file.h"
#include <vector>

namespace tensorscope {

/// Where the chunks of one ArrayRecord file start.
struct ChunkList {
    struct Chunk {
        std::uint64_t offset = 0;
        std::uint64_t firstRecord = 0;
    };

    /// It ends with one for the end of the records. A stretch that hides how many it held counts as one record.
    std::vector<Chunk> chunks;
    /// Fewer of them, each some way from the one before, and the same last one.
    std::vector<Chunk> marks;
    std::vector<Problem> problems;

    /// From the file's index, or by following the chunks if that is damaged.
    static ChunkList read(const File& file, const Progress& progress);
};

} // namespace tensorscope
