#include "model/formats/stored/chunk_cache.h"

#include <deque>
#include <set>

namespace tensorscope {

struct ChunkCache::Slot {
    std::mutex mutex;
    std::optional<Array> decoded;
};

struct ChunkCache::Held {
    std::deque<std::pair<std::int64_t, std::set<std::shared_ptr<Slot>>>> slabs; ///< The latest last.

    void add(std::int64_t slab, const std::shared_ptr<Slot>& slot)
    {
        auto found = std::ranges::find(slabs, slab, [](const auto& entry) { return entry.first; });
        if (found == slabs.end())
            found = slabs.insert(found, {slab, {}});
        found->second.insert(slot);
        if (slabs.size() > 2) // Threads straddle the border between two.
            slabs.pop_front();
    }
};

namespace {

class RecentChunks {
public:
    static RecentChunks& shared()
    {
        static auto* const chunks = new RecentChunks; // Caches may outlive any static.
        return *chunks;
    }

    void add(const ChunkCache* owner, std::shared_ptr<ChunkCache::Slot> slot, std::uint64_t bytes)
    {
        constexpr std::uint64_t budget = 32 * MiB;
        const std::scoped_lock lock(m_mutex);
        m_chunks.push_back({owner, std::move(slot), std::max<std::uint64_t>(bytes, 16 * KiB)});
        m_bytes += m_chunks.back().bytes;
        for (; m_bytes > budget && m_chunks.size() > 1; m_chunks.pop_front())
            m_bytes -= m_chunks.front().bytes;
    }

    void forget(const ChunkCache* owner)
    {
        const std::scoped_lock lock(m_mutex);
        for (const Recent& chunk : m_chunks)
            m_bytes -= chunk.owner == owner ? chunk.bytes : 0;
        std::erase_if(m_chunks, [owner](const Recent& chunk) { return chunk.owner == owner; });
    }

private:
    struct Recent {
        const ChunkCache* owner;
        std::shared_ptr<ChunkCache::Slot> slot;
        std::uint64_t bytes;
    };

    std::mutex m_mutex;
    std::deque<Recent> m_chunks;
    std::uint64_t m_bytes = 0;
};

} // namespace

ChunkCache::~ChunkCache()
{
    if (!m_entries.empty())
        RecentChunks::shared().forget(this);
}

Array ChunkCache::get(std::uint64_t chunk, std::int64_t slab, const std::function<Array()>& decode)
{
    std::unique_lock lock(m_mutex);
    std::shared_ptr<Slot> slot = m_entries[chunk].slot.lock();
    if (!slot) {
        slot = std::make_shared<Slot>();
        m_entries[chunk].slot = slot;
    }
    if (const std::shared_ptr<Held> held = m_held.lock())
        held->add(slab, slot);
    lock.unlock();

    const std::scoped_lock decoding(slot->mutex);
    if (!slot->decoded) {
        slot->decoded = decode();
        RecentChunks::shared().add(this, slot, slot->decoded->values.bytes().size());
        lock.lock();
        m_entries[chunk].wasDecoded = true;
    }
    return *slot->decoded;
}

bool ChunkCache::hasDecoded(std::uint64_t chunk)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_entries.find(chunk);
    return found != m_entries.end() && found->second.wasDecoded;
}

std::shared_ptr<const void> ChunkCache::beginPass()
{
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<Held> held = m_held.lock();
    if (!held) {
        held = std::make_shared<Held>();
        m_held = held;
    }
    return held;
}

} // namespace tensorscope
