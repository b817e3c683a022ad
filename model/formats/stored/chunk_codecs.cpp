#include "model/formats/stored/chunk_codecs.h"

#include "model/data/text.h"
#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/inflater.h"
#include "model/io/module.h"
#include "modules/codecs/codecs.h"

namespace tensorscope {
namespace {

/// HDF5's shuffle stores the first byte of every item, then the second, and so on.
Buffer unshuffled(const Buffer& shuffled, std::size_t width)
{
    Buffer bytes = shuffled;
    const std::size_t items = shuffled.size() / width;
    for (std::size_t byte = 0; byte < width; ++byte) {
        for (std::size_t item = 0; item < items; ++item)
            bytes.data()[item * width + byte] = shuffled.data()[byte * items + item];
    }
    return bytes;
}

/// HDF5's variety: over big-endian words, with sums that never return to zero.
std::uint32_t fletcher32(std::string_view bytes)
{
    const auto folded = [](std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 0xffff + 1; };
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        low += static_cast<std::uint8_t>(bytes[i]) * 256U +
               (i + 1 < bytes.size() ? static_cast<std::uint8_t>(bytes[i + 1]) : 0U);
        high += low;
        if (i % MiB == 0) {
            low = folded(low);
            high = folded(high);
        }
    }
    return static_cast<std::uint32_t>(folded(high) << 16 | folded(low));
}

void checkAndDropChecksum(ChunkCodec codec, Buffer& bytes)
{
    if (bytes.size() < sizeof(std::uint32_t))
        throw Damage("it is cut short");
    bytes.resize(bytes.size() - sizeof(std::uint32_t));
    const std::uint32_t found = codec == ChunkCodec::Crc32c ? crc32c(bytes.view()) : fletcher32(bytes.view());
    if (found != load<std::uint32_t>(bytes.data() + bytes.size()))
        throw Damage("its bytes do not match its checksum");
}

} // namespace

Buffer decodeChunk(Buffer stored, std::span<const ChunkCodec> codecs, std::uint64_t size, std::size_t itemWidth)
{
    constexpr std::uint64_t roomForChecksums = 64;
    for (auto codec = codecs.rbegin(); codec != codecs.rend(); ++codec) {
        if (*codec == ChunkCodec::Shuffle)
            stored = unshuffled(stored, itemWidth);
        else if (*codec == ChunkCodec::Fletcher32 || *codec == ChunkCodec::Crc32c)
            checkAndDropChecksum(*codec, stored);
        else
            stored = decompress(*codec, stored.view(), size + roomForChecksums);
    }
    if (stored.size() != size)
        throw Damage("it has {}, and should have {}", counted(stored.size(), "byte"), grouped(size));
    return stored;
}

Buffer decompress(ChunkCodec codec, std::string_view compressed, std::uint64_t limit)
{
    // Only Brotli can pack tighter, so a false size claims little memory.
    constexpr std::uint64_t greatestRatio = 1 << 15;
    if (codec != ChunkCodec::Brotli)
        limit = std::min(limit, compressed.size() * greatestRatio);
    if (codec == ChunkCodec::Zlib || codec == ChunkCodec::Gzip) {
        Inflater inflater(codec == ChunkCodec::Zlib ? Inflater::Wrapper::Zlib : Inflater::Wrapper::Gzip,
                          [&compressed] { return std::exchange(compressed, {}); });
        return inflater.read(limit);
    }
    const Codecs& library = moduleTable<Codecs>();
    Codecs::Transform call = library.zstd;
    if (codec != ChunkCodec::Zstd)
        call = codec == ChunkCodec::Brotli ? library.brotli : library.blosc;
    Buffer bytes(limit);
    const std::optional<std::size_t> size = call(compressed, {bytes.data(), bytes.size()});
    if (!size)
        throw Damage("its compressed bytes are cut short or corrupt");
    bytes.resize(*size);
    return bytes;
}

} // namespace tensorscope
