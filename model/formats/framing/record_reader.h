#pragma once

#include "model/data/record_set.h"
#include "model/formats/framing/frame_reader.h"

namespace tensorscope {

/// Groups the frames of one file into records, and words what is wrong with them.
class RecordReader {
public:
    /// `file` and `layout` must outlive it. A record must start at `offset`, and `restart` lie at or before that.
    RecordReader(const RecordFile& file, std::uint32_t fileIndex, const FrameLayout& layout,
                 const RestartPoint& restart, std::uint64_t offset, const Progress& progress);

    /// Adds the next record to `chunk` under `number`. False at the end of the file, though it may add problems.
    bool next(Chunk& chunk, RecordNumber number);

    FrameReader& frames() { return m_frames; }
    /// The stretches that have turned out to be corrupt since the last call.
    std::vector<FileStretch> takeDoubts() { return std::exchange(m_doubts, {}); }

private:
    void keepFrame(Chunk& chunk);
    void realign();
    std::optional<std::uint64_t> framesUntilNextRecord(std::uint64_t& framesSeen) const;
    void reportFaults(Chunk& chunk, bool recordIsDamaged, std::uint64_t upTo);

    const RecordFile* m_file;
    std::uint32_t m_fileIndex;
    const FrameLayout* m_layout;
    FrameReader m_frames;
    std::uint64_t m_start;
    std::vector<StreamFault> m_faults;
    std::vector<FileStretch> m_doubts;
};

} // namespace tensorscope
