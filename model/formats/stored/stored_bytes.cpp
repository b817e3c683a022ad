#include "model/formats/stored/stored_bytes.h"

#include "model/data/text.h"
#include "model/io/checksum.h"
#include <tbb/parallel_for.h>

namespace tensorscope {

StoredBytes::StoredBytes(File file)
    : m_file(std::move(file)), m_member{.storedSize = m_file.size(), .size = m_file.size()}
{
}

StoredBytes::StoredBytes(File archive, ZipMember member, bool hasChecksum, std::shared_ptr<SpillFile> spill)
    : m_file(std::move(archive)), m_member(std::move(member)), m_hasChecksum(hasChecksum && !m_member.isCut),
      m_spill(std::move(spill))
{
    if (!m_member.deflated)
        m_member.size = std::min(m_member.size, m_file.size() - std::min(m_member.offset, m_file.size()));
}

std::optional<std::uint64_t> StoredBytes::placeOf(std::uint64_t offset) const
{
    return m_member.deflated ? std::nullopt : std::optional(m_member.offset + offset);
}

std::string StoredBytes::shortfall(std::uint64_t offset, std::uint64_t count) const
{
    if (count == 0 || (offset <= size() && count <= size() - offset))
        return {};
    return fmt::format("{} is cut short: it has {}, and the tensor needs {} from offset {}",
                       m_member.name.empty() ? "the file" : printable(m_member.name, 200), counted(size(), "byte"),
                       grouped(count), offset);
}

void StoredBytes::read(std::uint64_t offset, std::span<char> out, const Progress& progress) const
{
    if (const std::string missing = shortfall(offset, out.size()); !missing.empty())
        throw Damage("{}", missing);
    if (!m_member.deflated) {
        m_file.read(m_member.offset + offset, out, progress);
        if (m_hasChecksum && out.size() >= 4 * KiB) // Fewer are as quick to read again.
            noteRead(offset, {out.data(), out.size()});
        return;
    }
    unpack(progress);
    while (!out.empty()) {
        const std::size_t count = std::min<std::uint64_t>(out.size(), zipBlockBytes - offset % zipBlockBytes);
        if (m_spill->read(m_spilled[offset / zipBlockBytes] + offset % zipBlockBytes, count).copy(out.data(), count) !=
            count)
            throw Error(about(m_file.path()), "its temporary copy cannot be read.");
        offset += count;
        out = out.subspan(count);
    }
}

Buffer StoredBytes::read(std::uint64_t offset, std::uint64_t count, const Progress& progress) const
{
    if (const std::string missing = shortfall(offset, count); !missing.empty())
        throw Damage("{}", missing);
    if (m_member.deflated) // Only that shows its size to be true.
        unpack(progress);
    Buffer bytes(count);
    read(offset, {bytes.data(), bytes.size()}, progress);
    return bytes;
}

void StoredBytes::check(const Progress& progress) const
{
    if (m_member.deflated)
        return unpack(progress);
    if (!m_hasChecksum)
        return;
    // Other threads may be reading too, and what overlaps their stretches is not noted.
    for (auto gap = nextGap(0); gap; gap = nextGap(gap->first)) {
        const auto [start, end] = *gap;
        constexpr std::uint64_t step = 256 * KiB;
        tbb::parallel_for(start, end, step, [&, gapEnd = end](std::uint64_t offset) {
            noteRead(offset, m_file.read(m_member.offset + offset, std::min(step, gapEnd - offset), progress).view());
        });
    }
    const std::scoped_lock lock(m_mutex);
    if ((m_seen.empty() ? 0 : m_seen.begin()->second.crc) != m_member.crc)
        throw Damage("the tensor's bytes do not match its checksum");
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> StoredBytes::nextGap(std::uint64_t from) const
{
    const std::scoped_lock lock(m_mutex);
    const auto next = m_seen.upper_bound(from);
    if (next != m_seen.begin())
        from = std::max(from, std::prev(next)->first + std::prev(next)->second.size);
    const std::uint64_t end = next == m_seen.end() ? size() : next->first;
    return from < end ? std::optional(std::pair(from, end)) : std::nullopt;
}

void StoredBytes::noteRead(std::uint64_t offset, std::string_view bytes) const
{
    std::unique_lock lock(m_mutex);
    const auto overlaps = [&] {
        const auto next = m_seen.lower_bound(offset + bytes.size());
        return next != m_seen.begin() && std::prev(next)->first + std::prev(next)->second.size > offset;
    };
    if (overlaps())
        return;
    lock.unlock();
    const std::uint32_t crc = zipCrc(bytes);
    lock.lock();
    if (overlaps())
        return;
    const auto joinToNext = [this](auto first) {
        const auto second = std::next(first);
        if (second == m_seen.end() || first->first + first->second.size != second->first)
            return;
        first->second = {first->second.size + second->second.size,
                         zipCrcJoined(first->second.crc, second->second.crc, second->second.size)};
        m_seen.erase(second);
    };
    const auto added = m_seen.emplace(offset, Stretch{bytes.size(), crc}).first;
    joinToNext(added);
    if (added != m_seen.begin())
        joinToNext(std::prev(added));
}

void StoredBytes::unpack(const Progress& progress) const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_spilled.empty())
        return;
    std::vector<std::uint64_t> places;
    const auto keep = [&](std::string_view block) {
        const std::optional<std::uint64_t> place = m_spill->append(block);
        if (!place)
            throw Error(about(m_file.path()),
                        "there is no room in the temporary folder to unpack it. Set TMPDIR to a larger one.");
        places.push_back(*place);
    };
    readZipMember(m_file, m_member, keep, progress);
    m_spilled = std::move(places);
}

} // namespace tensorscope
