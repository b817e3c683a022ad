#pragma once

#include "model/data/array.h"
#include <absl/container/flat_hash_map.h>
#include <functional>
#include <map>
#include <mutex>

namespace tensorscope {

/// The decoded chunks of one tensor. Threads that want the same chunk decode it once. Thread-safe.
///
/// All tensors share one small budget for their latest chunks. Beyond that, a pass holds on to the slabs that it is in,
/// a slab being the chunks that start in one row: it reads them row by row, and would else decode each for every row.
class ChunkCache {
public:
    ~ChunkCache();

    Array get(std::uint64_t chunk, std::int64_t slab, const std::function<Array()>& decode);
    /// Whether get() has ever given it.
    bool hasDecoded(std::uint64_t chunk);
    std::shared_ptr<const void> beginPass();

    struct Slot;

private:
    struct Entry {
        std::weak_ptr<Slot> slot;
        bool wasDecoded = false;
    };
    struct Held;

    std::mutex m_mutex;
    absl::flat_hash_map<std::uint64_t, Entry> m_entries;
    std::weak_ptr<Held> m_held;
};

} // namespace tensorscope
