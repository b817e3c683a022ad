#pragma once

#include "model/formats/framing/framed_record_set.h"
#include <tbb/enumerable_thread_specific.h>

namespace tensorscope {

void tally(ScanReport& report, std::uint64_t intact, std::uint64_t all, const std::vector<Problem>& problems);

/// Adds the problems of the data set as a whole to those of a pass over a range of it.
ScanReport withProblemsOfSet(ScanReport report, const FramedFormat& format, const IndexState& state, RecordRange range);

/// Turns chunks of stored records into batches, for one scan or one reading. Thread-safe.
class ChunkDecoding {
public:
    /// `format` must outlive it.
    ChunkDecoding(const FramedFormat& format, const ColumnChoice& columns, bool isNeededEvenForNone);

    /// Does `work` on a chunk. What it returns counts the records in `report`.
    InOrder process(const std::shared_ptr<Chunk>& chunk, const BatchWork& work, ScanReport& report);
    /// Empties a chunk, batch by batch.
    void deliver(Chunk& chunk, const std::function<void(const Batch&)>& visit);

private:
    Chunk decodeSome(Chunk& chunk);

    const FramedFormat& m_format;
    tbb::enumerable_thread_specific<std::unique_ptr<PayloadDecoder>> m_decoders;
};

} // namespace tensorscope
