#pragma once

#include "model/formats/framing/frame.h"
#include "model/io/byte_stream.h"
#include "model/io/spill_file.h"

#include <mutex>

namespace tensorscope {

/// Where a record starts. Here records are counted within their file.
struct IndexMark {
    std::uint64_t record = 0;
    std::uint64_t offset = 0;
};

/// A sparse index of one file. Whoever reads further than it knows extends it, and once it is complete it goes to
/// the cache folder. Thread-safe.
class ShardIndex {
public:
    static constexpr std::uint64_t markSpacing = 256 * KiB;
    static constexpr std::uint64_t restartSpacing = 8 * MiB;

    struct State {
        std::uint64_t records = 0;
        bool complete = false;
        bool damaged = false;
    };

    /// An empty `cacheKey` keeps it out of the cache. Restart points wait in `spill` until they are needed.
    ShardIndex(std::string cacheKey, SpillFile& spill);

    State state() const;
    /// Where there are doubts, it is early enough to see what the record may repeat.
    IndexMark markAtOrBefore(std::uint64_t record) const;
    std::uint64_t restartPositionAtOrBefore(std::uint64_t offset) const;
    RestartPoint restartAtOrBefore(std::uint64_t offset) const;

    /// Says that all records before `mark` have been found.
    void note(IndexMark mark);
    /// Keeps the stream's restart point if one is due.
    void noteRestart(const ByteStream& stream);
    void noteDamage();

    /// The stretches of compressed bytes that are known to be corrupt somewhere.
    std::vector<FileStretch> doubts() const;
    void noteDoubt(FileStretch doubt);
    /// No record before this offset is known to repeat another.
    std::uint64_t firstRepeat() const;
    void noteRepeat(std::uint64_t offset);
    /// The checksums of the compression have been reached up to here.
    std::uint64_t checkedUpTo() const;
    void noteChecked(std::uint64_t offset);

    /// Says that the file ends at `mark`. Returns whether that wrote to the cache.
    bool noteEnd(IndexMark mark);

    /// Takes the complete index from the cache, if a sound one is there.
    void loadFromCache();

private:
    struct Restart {
        std::uint64_t position;
        std::uint64_t storedPosition;
        std::uint64_t stateOffset;
        std::uint64_t stateSize;
        std::uint64_t stateHash;
    };

    std::optional<std::string> stateOf(const Restart& restart) const;
    void storeInCache() const;

    const std::string m_cacheKey;
    SpillFile& m_spill;
    mutable std::mutex m_mutex;
    State m_state;
    std::vector<IndexMark> m_marks = {IndexMark{}};
    std::vector<Restart> m_restarts;
    std::optional<File> m_cacheEntry; ///< Holds the restart states, if the index came from there.
    bool m_triedCache = false;
    std::vector<FileStretch> m_doubts;
    std::uint64_t m_firstRepeat = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t m_checkedUpTo = 0;
};

} // namespace tensorscope
