#pragma once

#include "model/formats/framing/record_reader.h"
#include "model/formats/framing/repeat_finder.h"
#include "model/formats/framing/shards.h"

namespace tensorscope {

/// Reads one file forwards from a mark of its index, and extends the index as it goes.
class ShardCursor {
public:
    ShardCursor(const Shards& shards, std::uint32_t file, IndexMark start, const Progress& progress);

    /// Adds the next record to `chunk` under `number`. False at the end of the file.
    bool next(Chunk& chunk, RecordNumber number);
    /// Passes over the records before `record`.
    void skipTo(std::uint64_t record);
    /// Whether going on from here reaches `record` sooner than starting again from the index.
    bool isGoodStartFor(std::uint64_t record) const;

    /// Has the index told of the first record that repeats another.
    void watchForRepeats();
    /// Tells the index how far this has come.
    void publish();
    void readAhead(std::size_t bytes) { m_reader.frames().window().readAheadTo(m_position.offset + bytes); }
    void setProgress(const Progress& progress) { m_reader.frames().stream().setProgress(progress); }

    std::uint32_t file() const { return m_file; }
    std::size_t heldBytes() { return m_reader.frames().window().buffer()->size(); }
    IndexMark position() const { return m_position; }
    /// The bytes of the file that were read since the last call.
    std::uint64_t takeStoredBytes();

private:
    void judgeRepeat(Chunk& chunk, FileStretch place);

    const Shards& m_shards;
    std::uint32_t m_file;
    RecordReader m_reader;
    IndexMark m_position;
    std::uint64_t m_published;
    std::uint64_t m_storedBytesTaken = 0;
    std::vector<FileStretch> m_doubts; ///< As they were known at the start.
    bool m_watchesForRepeats = false;
    RepeatFinder m_repeats;
};

} // namespace tensorscope
