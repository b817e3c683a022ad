#include "model/formats/array_record/chunk_list.h"

#include "model/formats/array_record/riegeli.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

/// A number in a message, or 0.
std::uint64_t numberField(std::string_view message, std::uint32_t number)
{
    std::uint64_t value = 0;
    wire::forEachField(message, [&](const wire::Field& field) {
        value = field.number == number ? field.varint : value;
        return true;
    });
    return value;
}

/// The last block is a postscript, whose records say where the footer is.
std::optional<std::uint64_t> footerOffset(const File& file, const Progress& progress)
try {
    constexpr std::uint64_t magic = 0x71930e704fdae05e;
    if (file.size() < 2 * riegeli::blockSize || file.size() % riegeli::blockSize != 0)
        return std::nullopt;
    const riegeli::DecodedChunk postscript = riegeli::readChunk(file, file.size() - riegeli::blockSize, progress);
    if (postscript.records.empty() || numberField(postscript.records.front(), 2) != magic)
        return std::nullopt;
    const std::uint64_t offset = numberField(postscript.records.front(), 1);
    return offset < file.size() ? std::optional(offset) : std::nullopt;
} catch (const Damage&) {
    return std::nullopt;
}

/// A footer starts with its version and the number of chunks, and then has a record for each.
bool isFooter(const riegeli::DecodedChunk& chunk)
{
    std::string_view first = chunk.records.empty() ? std::string_view() : chunk.records.front();
    const std::optional<wire::Field> metadata = wire::takeField(first);
    return metadata && metadata->isBytes(1) && numberField(metadata->bytes, 1) == 1 &&
           numberField(metadata->bytes, 2) + 1 == chunk.records.size();
}

class ListBuilder {
public:
    void add(std::uint64_t offset, std::uint64_t records, std::uint64_t decodedSize)
    {
        constexpr std::uint64_t markDistance = 256 * KiB;
        if (m_list.marks.empty() || m_sinceMark >= markDistance ||
            offset - m_list.marks.back().offset >= markDistance) {
            m_list.marks.push_back({offset, m_records});
            m_sinceMark = 0;
        }
        m_list.chunks.push_back({offset, m_records});
        m_records += records;
        m_sinceMark += std::min(decodedSize, markDistance);
    }

    ChunkList endAt(std::uint64_t offset)
    {
        m_list.chunks.push_back({offset, m_records});
        m_list.marks.push_back({offset, m_records});
        return std::move(m_list);
    }

private:
    ChunkList m_list;
    std::uint64_t m_records = 0;
    std::uint64_t m_sinceMark = 0;
};

std::optional<ChunkList> listFromFooter(const File& file, std::uint64_t footerAt, const Progress& progress)
try {
    const riegeli::DecodedChunk footer = riegeli::readChunk(file, footerAt, progress);
    if (!isFooter(footer))
        return std::nullopt;
    ListBuilder list;
    std::uint64_t earliest = riegeli::firstChunk;
    for (const std::string_view entry : std::span(footer.records).subspan(1)) {
        const std::uint64_t offset = numberField(entry, 1);
        const std::uint64_t records = numberField(entry, 3);
        if (offset < earliest || offset >= footerAt || records > footerAt - offset) // A record takes a byte at least.
            return std::nullopt;
        list.add(offset, records, numberField(entry, 2));
        earliest = offset + std::max<std::uint64_t>(records, 1);
    }
    return list.endAt(footerAt);
} catch (const Damage&) {
    return std::nullopt;
}

/// After a damaged header, the next block says where a chunk starts again.
std::uint64_t nextChunkAfter(const File& file, std::uint64_t offset, const Progress& progress)
{
    for (std::uint64_t block = (offset / riegeli::blockSize + 1) * riegeli::blockSize; block < file.size();
         block += riegeli::blockSize) {
        if (const std::optional<std::uint64_t> end =
                riegeli::Window(file, block, block + 64, progress).endOfInterruptedChunk())
            return std::min(*end, file.size());
    }
    return file.size();
}

bool holdsFooter(const File& file, const riegeli::ChunkHeader& header, const Progress& progress)
try {
    return isFooter(riegeli::readChunk(file, header.offset, progress));
} catch (const Damage&) {
    return false;
}

ChunkList listByWalking(const File& file, std::uint64_t end, const Progress& progress)
{
    ListBuilder list;
    for (std::uint64_t offset = riegeli::firstChunk; offset < end;) {
        const std::optional<riegeli::ChunkHeader> header = riegeli::readHeader(file, offset, progress);
        if (!header || header->end() > file.size()) {
            list.add(offset, 1, 0);
            offset = header ? file.size() : nextChunkAfter(file, offset, progress);
            continue;
        }
        // Only padding and the postscript follow the footer.
        const bool isNearEnd = file.size() - header->end() < 3 * riegeli::blockSize;
        if (isNearEnd && header->records > 0 && holdsFooter(file, *header, progress))
            return list.endAt(offset);
        if (header->records > 0)
            list.add(offset, header->records, header->decodedSize);
        offset = header->end();
    }
    return list.endAt(end);
}

} // namespace

ChunkList ChunkList::read(const File& file, const Progress& progress)
{
    const std::optional<std::uint64_t> footer = footerOffset(file, progress);
    if (std::optional<ChunkList> list = footer ? listFromFooter(file, *footer, progress) : std::nullopt)
        return std::move(*list);
    ChunkList list = listByWalking(file, footer.value_or(file.size()), progress);
    if (footer)
        list.problems.push_back(
            {.file = file.path(), .offset = footer, .message = "the index at the end of the file is damaged"});
    else if (file.name().find("riegeli") == std::string::npos) // Plain Riegeli files have none.
        list.problems.push_back(
            {.file = file.path(),
             .offset = file.size(),
             .message = "the file has no index at its end: it is cut short, or still being written"});
    return list;
}

} // namespace tensorscope
