#include "model/formats/framing/shard_index.h"

#include "model/io/cache_folder.h"
#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/sink.h"

namespace tensorscope {
namespace {

/// A cache entry is restart states, marks, restarts and this.
struct EntryTrailer {
    std::uint64_t records;
    std::uint64_t markCount;
    std::uint64_t restartCount;
    std::uint64_t hash; ///< Of the key, the tables and the counts: a stale, cut or foreign entry fails it.
};

template <typename T>
std::string_view bytesOfAll(const std::vector<T>& items)
{
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <typename T>
std::vector<T> readTable(const File& file, std::uint64_t& end, std::uint64_t count)
{
    if (count > end / sizeof(T))
        throw Error("not an index");
    std::vector<T> items(count);
    end -= count * sizeof(T);
    file.read(end, {reinterpret_cast<char*>(items.data()), count * sizeof(T)}, Progress());
    return items;
}

std::uint64_t entryHash(std::string_view key, std::uint64_t records, std::string_view marks, std::string_view restarts)
{
    return hash64(restarts, hash64(marks, hash64(key, records)));
}

} // namespace

ShardIndex::ShardIndex(std::string cacheKey, SpillFile& spill) : m_cacheKey(std::move(cacheKey)), m_spill(spill) {}

ShardIndex::State ShardIndex::state() const
{
    const std::scoped_lock lock(m_mutex);
    return m_state;
}

IndexMark ShardIndex::markAtOrBefore(std::uint64_t record) const
{
    const std::scoped_lock lock(m_mutex);
    const auto mark = std::prev(std::ranges::upper_bound(m_marks, record, {}, &IndexMark::record));
    return m_doubts.empty() || mark == m_marks.begin() ? *mark : *std::prev(mark);
}

std::uint64_t ShardIndex::restartPositionAtOrBefore(std::uint64_t offset) const
{
    const std::scoped_lock lock(m_mutex);
    const auto after = std::ranges::upper_bound(m_restarts, offset, {}, &Restart::position);
    return after == m_restarts.begin() ? 0 : std::prev(after)->position;
}

RestartPoint ShardIndex::restartAtOrBefore(std::uint64_t offset) const
{
    const std::scoped_lock lock(m_mutex);
    for (auto restart = std::ranges::upper_bound(m_restarts, offset, {}, &Restart::position);
         restart != m_restarts.begin();) {
        --restart;
        if (std::optional<std::string> state = stateOf(*restart))
            return {restart->position, restart->storedPosition, std::move(*state)};
    }
    return {};
}

void ShardIndex::note(IndexMark mark)
{
    const std::scoped_lock lock(m_mutex);
    m_state.records = std::max(m_state.records, mark.record);
    if (mark.offset >= m_marks.back().offset + markSpacing)
        m_marks.push_back(mark);
}

void ShardIndex::noteRestart(const ByteStream& stream)
{
    const std::scoped_lock lock(m_mutex);
    const std::uint64_t last = m_restarts.empty() ? 0 : m_restarts.back().position;
    if (m_state.complete || stream.position() < last + restartSpacing)
        return;
    const RestartPoint point = stream.restartPoint();
    if (point.position <= last)
        return;
    if (const std::optional<std::uint64_t> offset = m_spill.append(point.state))
        m_restarts.push_back({point.position, point.storedPosition, *offset, point.state.size(), hash64(point.state)});
}

void ShardIndex::noteDamage()
{
    const std::scoped_lock lock(m_mutex);
    m_state.damaged = true;
}

std::vector<FileStretch> ShardIndex::doubts() const
{
    const std::scoped_lock lock(m_mutex);
    return m_doubts;
}

void ShardIndex::noteDoubt(FileStretch doubt)
{
    const std::scoped_lock lock(m_mutex);
    m_state.damaged = true;
    if (std::ranges::count(m_doubts, doubt) == 0)
        m_doubts.push_back(doubt);
}

std::uint64_t ShardIndex::firstRepeat() const
{
    const std::scoped_lock lock(m_mutex);
    return m_firstRepeat;
}

void ShardIndex::noteRepeat(std::uint64_t offset)
{
    const std::scoped_lock lock(m_mutex);
    m_firstRepeat = std::min(m_firstRepeat, offset);
}

std::uint64_t ShardIndex::checkedUpTo() const
{
    const std::scoped_lock lock(m_mutex);
    return m_state.complete ? std::numeric_limits<std::uint64_t>::max() : m_checkedUpTo;
}

void ShardIndex::noteChecked(std::uint64_t offset)
{
    const std::scoped_lock lock(m_mutex);
    m_checkedUpTo = std::max(m_checkedUpTo, offset);
}

bool ShardIndex::noteEnd(IndexMark mark)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_state.records = mark.record;
        // A damaged file is read again each time, which is how its problems come to be told each time.
        const bool isWorthStoring = !m_state.complete && !m_state.damaged && !m_cacheKey.empty();
        m_state.complete = true;
        if (!isWorthStoring)
            return false;
    }
    storeInCache();
    return true;
}

void ShardIndex::loadFromCache()
{
    const std::scoped_lock lock(m_mutex);
    if (m_triedCache || m_state.complete || m_cacheKey.empty())
        return;
    m_triedCache = true;
    std::optional<File> entry = cache::find(m_cacheKey);
    if (!entry)
        return;
    try {
        std::uint64_t end = entry->size();
        const EntryTrailer trailer = readTable<EntryTrailer>(*entry, end, 1).front();
        std::vector<Restart> restarts = readTable<Restart>(*entry, end, trailer.restartCount);
        std::vector<IndexMark> marks = readTable<IndexMark>(*entry, end, trailer.markCount);
        if (marks.empty() ||
            trailer.hash != entryHash(m_cacheKey, trailer.records, bytesOfAll(marks), bytesOfAll(restarts)))
            return;
        m_state = {.records = trailer.records, .complete = true};
        m_marks = std::move(marks);
        m_restarts = std::move(restarts);
        m_cacheEntry = std::move(entry);
    } catch (const Error&) {
        return; // It is built again.
    }
}

std::optional<std::string> ShardIndex::stateOf(const Restart& restart) const
{
    try {
        std::string state = m_cacheEntry
                                ? m_cacheEntry->read(restart.stateOffset, restart.stateSize, Progress()).toString()
                                : m_spill.read(restart.stateOffset, restart.stateSize);
        return hash64(state) == restart.stateHash ? std::optional(std::move(state)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // The cache may be emptied at any time.
    }
}

void ShardIndex::storeInCache() const
{
    std::unique_lock lock(m_mutex);
    const std::vector<IndexMark> marks = m_marks;
    std::vector<Restart> restarts = m_restarts;
    const std::uint64_t records = m_state.records;
    lock.unlock();

    cache::store(m_cacheKey, [&](Sink& sink) {
        std::uint64_t offset = 0;
        for (Restart& restart : restarts) {
            const std::string state = m_spill.read(restart.stateOffset, restart.stateSize);
            sink.write(state);
            restart.stateOffset = std::exchange(offset, offset + state.size());
        }
        sink.write(bytesOfAll(marks));
        sink.write(bytesOfAll(restarts));
        const std::uint64_t hash = entryHash(m_cacheKey, records, bytesOfAll(marks), bytesOfAll(restarts));
        sink.write(bytesOf(EntryTrailer{records, marks.size(), restarts.size(), hash}));
    });
}

} // namespace tensorscope
