#pragma once

#include "model/data/record_set.h"
#include "model/formats/framing/frame.h"
#include "model/formats/framing/shard_index.h"

#include <deque>

namespace tensorscope {

/// Files, by their position in the data set, that are read one after another.
using Lane = std::vector<std::uint32_t>;

/// A record by its file and its number there.
struct RecordPlace {
    std::uint32_t file = 0;
    std::uint64_t record = 0;
};

/// Maps records' numbers to their places, as far as the files were indexed when it was made.
///
/// Lanes take turns, one record each, and drop out as they end. With one lane that is plain concatenation.
class RecordOrder {
public:
    RecordOrder(const std::vector<Lane>& lanes, const std::vector<ShardIndex::State>& files);

    std::uint64_t known() const { return m_known; }
    /// `number` must be at most known(); with several lanes, less.
    RecordPlace placeOf(RecordNumber number) const;

private:
    struct LaneCounts {
        Lane files;                        ///< Up to the first that is not complete.
        std::vector<std::uint64_t> starts; ///< The position in the lane of each file's first record.
        std::uint64_t records = 0;
    };

    std::uint64_t recordsInRounds(std::uint64_t rounds) const;

    std::vector<LaneCounts> m_lanes;
    std::uint64_t m_known = 0;
};

/// The files of a data set with their indexes. Thread-safe.
class Shards {
public:
    /// `files` must outlive it. Without `lanes`, there is one with every file.
    Shards(const std::vector<RecordFile>& files, FrameLayout layout, std::vector<Lane> lanes);

    std::uint32_t count() const { return static_cast<std::uint32_t>(m_files.size()); }
    const RecordFile& file(std::uint32_t file) const { return m_files[file]; }
    ShardIndex& index(std::uint32_t file) const { return m_indexes[file]; }
    const FrameLayout& layout() const { return m_layout; }
    const std::vector<Lane>& lanes() const { return m_lanes; }

    /// Whether a worker can start anywhere in the file and find the next record by itself.
    bool isSplittable(std::uint32_t file) const;
    /// Whether it is compressed by deflate, whose checksum comes at its end.
    bool isDeflated(std::uint32_t file) const
    {
        return m_files[file].codec == Codec::Gzip || m_files[file].codec == Codec::Zlib;
    }
    std::size_t doubtCount() const;
    std::vector<ShardIndex::State> states() const;
    RecordOrder order() const { return {m_lanes, states()}; }

    void loadCaches() const;
    void noteEnd(std::uint32_t file, IndexMark end) const;
    /// Holds the cache folder to its cap if any index has gone there since the last call.
    void trimCache() const;

private:
    const std::vector<RecordFile>& m_files;
    FrameLayout m_layout;
    std::vector<Lane> m_lanes;
    mutable SpillFile m_spill;
    mutable std::deque<ShardIndex> m_indexes;
    mutable std::atomic<bool> m_wroteCache = false;
};

} // namespace tensorscope
