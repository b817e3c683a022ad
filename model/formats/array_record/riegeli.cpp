#include "model/formats/array_record/riegeli.h"

#include "model/formats/stored/chunk_codecs.h"
#include "model/io/byte_cursor.h"
#include "model/io/module.h"
#include "model/io/snappy.h"
#include "modules/codecs/codecs.h"

namespace tensorscope::riegeli {
namespace {

constexpr std::uint64_t blockHeaderSize = 24;
constexpr std::uint64_t usableBlockSize = blockSize - blockHeaderSize;
constexpr std::uint64_t chunkHeaderSize = 40;

std::uint64_t hashOf(std::string_view bytes)
{
    constexpr std::array<std::uint64_t, 4> key = {0x2f696c6567656952, 0x0a7364726f636572, 0x2f696c6567656952,
                                                  0x0a7364726f636572};
    return moduleTable<Codecs>().highwayHash(key, bytes);
}

/// Both kinds of header start with the hash of the rest of them.
bool isTrueHeader(std::string_view header, std::size_t size)
{
    return header.size() == size && load<std::uint64_t>(header.data()) == hashOf(header.substr(8));
}

Buffer decodeBlock(std::string_view stored, char compression, std::uint64_t limit)
{
    Buffer plain;
    if (compression == 0) {
        plain.append(stored);
        return plain;
    }
    ByteCursor cursor(stored);
    const std::uint64_t size = cursor.takeVarint();
    if (size > limit)
        throw Damage("its chunk's sizes contradict each other");
    const std::string_view compressed = cursor.take(cursor.left());
    if (compression == 'z' || compression == 'b')
        plain = decompress(compression == 'z' ? ChunkCodec::Zstd : ChunkCodec::Brotli, compressed, size);
    else if (compression == 's')
        plain = unsnappy(compressed).value_or(Buffer());
    else
        throw PastLimit("its chunk's compression is unsupported");
    if (plain.size() != size)
        throw Damage("its chunk does not decompress to the size that it states");
    return plain;
}

} // namespace

bool hasSignature(const File& file)
{
    // Either of its two hashes will do, so that one flipped bit does not hide the file.
    return file.head().starts_with("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f") ||
           (file.head().size() >= 32 && file.head().substr(24, 8) == "\x91\xba\xc2\x3c\x92\x87\xe1\xa9");
}

std::uint64_t ChunkHeader::end() const
{
    const std::uint64_t size = chunkHeaderSize + dataSize;
    const std::uint64_t blockHeaders = (size + (offset + usableBlockSize - 1) % blockSize) / usableBlockSize;
    // It is padded to a byte for each record, and does not end in or right after a block header.
    const std::uint64_t padded = offset + records;
    const std::uint64_t inBlock = padded % blockSize;
    const std::uint64_t least =
        inBlock > 0 && inBlock <= blockHeaderSize ? padded - inBlock + blockHeaderSize + 1 : padded;
    return std::max(offset + size + blockHeaders * blockHeaderSize, least);
}

Window::Window(const File& file, std::uint64_t offset, std::uint64_t end, const Progress& progress)
    : m_offset(offset), m_bytes(file.read(offset, end - offset, progress))
{
}

/// Without the block headers among them. Short if the window is.
Buffer Window::chunkBytes(std::uint64_t chunk, std::uint64_t count) const
{
    Buffer bytes;
    for (std::uint64_t at = chunk; bytes.size() < count;) {
        at += at % blockSize == 0 ? blockHeaderSize : 0;
        if (at - m_offset >= m_bytes.size())
            break;
        const std::string_view part =
            m_bytes.view().substr(at - m_offset, std::min(count - bytes.size(), blockSize - at % blockSize));
        bytes.append(part);
        at += part.size();
    }
    return bytes;
}

std::optional<ChunkHeader> Window::headerAt(std::uint64_t offset) const
{
    const Buffer bytes = chunkBytes(offset, chunkHeaderSize);
    if (!isTrueHeader(bytes.view(), chunkHeaderSize))
        return std::nullopt;
    const auto field = [&bytes](std::size_t number) { return load<std::uint64_t>(bytes.data() + 8 * number); };
    const ChunkHeader header{offset, field(1), field(2), bytes.data()[24], field(3) >> 8, field(4)};
    return header.dataSize < std::uint64_t{1} << 56 ? std::optional(header) : std::nullopt;
}

DecodedChunk Window::decode(const ChunkHeader& header) const
{
    const Buffer whole = chunkBytes(header.offset, chunkHeaderSize + header.dataSize);
    const std::string_view data = whole.view().substr(chunkHeaderSize);
    if (data.size() < header.dataSize)
        throw Damage("the file is cut short within its chunk");
    if (hashOf(data) != header.dataHash)
        throw Damage("its chunk does not match its hash");
    if (header.records == 0)
        return {};
    if (header.type != 'r')
        throw PastLimit("its chunk is {}, which is unsupported",
                        header.isTransposed() ? "transposed" : "of an unknown type");
    if (header.decodedSize > maxChunkBytes || header.records > maxChunkBytes / 64)
        throw PastLimit("its chunk is past the limit of {} GiB", maxChunkBytes / GiB);

    ByteCursor cursor(data);
    const auto compression = cursor.take<char>();
    const Buffer sizes = decodeBlock(cursor.take(cursor.takeVarint()), compression, 10 * header.records);
    DecodedChunk chunk{decodeBlock(cursor.take(cursor.left()), compression, header.decodedSize)};
    ByteCursor ofSizes(sizes.view());
    ByteCursor ofValues(chunk.bytes.view());
    while (chunk.records.size() < header.records)
        chunk.records.push_back(ofValues.take(ofSizes.takeVarint()));
    return chunk;
}

std::vector<std::uint64_t> Window::damagedBlocks() const
{
    std::vector<std::uint64_t> offsets;
    const std::uint64_t first = (m_offset + blockSize - 1) / blockSize * blockSize;
    for (std::uint64_t block = first; block + blockHeaderSize <= m_offset + m_bytes.size(); block += blockSize) {
        if (!isTrueHeader(m_bytes.view().substr(block - m_offset, blockHeaderSize), blockHeaderSize))
            offsets.push_back(block);
    }
    return offsets;
}

std::optional<std::uint64_t> Window::endOfInterruptedChunk() const
{
    if (!isTrueHeader(m_bytes.view().substr(0, blockHeaderSize), blockHeaderSize))
        return std::nullopt;
    const bool startsHere = load<std::uint64_t>(m_bytes.data() + 8) == 0;
    return m_offset + (startsHere ? 0 : std::min(load<std::uint64_t>(m_bytes.data() + 16), std::uint64_t{1} << 56));
}

std::optional<ChunkHeader> readHeader(const File& file, std::uint64_t offset, const Progress& progress)
{
    return offset < file.size()
               ? Window(file, offset, offset + chunkHeaderSize + blockHeaderSize, progress).headerAt(offset)
               : std::nullopt;
}

DecodedChunk readChunk(const File& file, std::uint64_t offset, const Progress& progress)
{
    const std::optional<ChunkHeader> header = readHeader(file, offset, progress);
    if (!header)
        throw Damage("its chunk's header does not match its hash");
    return Window(file, offset, header->end(), progress).decode(*header);
}

} // namespace tensorscope::riegeli
