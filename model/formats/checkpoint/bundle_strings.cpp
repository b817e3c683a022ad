#include "model/formats/checkpoint/bundle_strings.h"

#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

[[noreturn]] void failChecksum()
{
    throw Damage("the tensor's bytes do not match its checksum");
}

std::string_view takeStoredBytes(std::string_view& bytes, std::optional<std::uint64_t> size)
{
    if (!size || *size > bytes.size())
        failChecksum();
    const std::string_view taken = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
    return taken;
}

std::uint32_t crcWithLength(std::uint32_t crc, std::uint64_t length, bool bigEndian)
{
    const std::size_t width = length >> 32 == 0 ? 4 : 8;
    const std::uint64_t stored = bigEndian ? __builtin_bswap64(length) : length;
    return crc32c(bytesOf(stored).substr(bigEndian ? 8 - width : 0, width), crc);
}

} // namespace

Array decodeBundleStrings(const StoredStrings& stored)
{
    std::string_view rest = stored.bytes->view();
    std::vector<std::uint64_t> lengths(itemCount(stored.shape));
    std::uint32_t crc = 0;
    for (std::uint64_t& length : lengths) {
        length = wire::takeVarint(rest).value_or(~std::uint64_t{0});
        crc = crcWithLength(crc, length, stored.bigEndian);
    }
    if (maskCrc(crc32c(rest, crc)) != stored.maskedCrc)
        failChecksum();
    takeStoredBytes(rest, sizeof crc);
    Buffer views;
    for (const std::uint64_t length : lengths)
        views.append(bytesOf(takeStoredBytes(rest, length)));
    return Array::owning(DType::String, stored.shape, std::move(views), stored.bytes);
}

Array decodeBundleVariants(const StoredStrings& stored)
{
    std::string_view rest = stored.bytes->view();
    std::vector<std::string> descriptions(itemCount(stored.shape));
    std::uint32_t crc = 0;
    for (std::string& description : descriptions) {
        const std::string_view message = takeStoredBytes(rest, wire::takeVarint(rest));
        crc = crc32c(message, crc32c(bytesOf(std::uint64_t{message.size()}), crc));
        crc = crc32c(takeStoredBytes(rest, sizeof crc), crc);
        description = describeVariant(message);
    }
    if (maskCrc(crc) != stored.maskedCrc)
        failChecksum();
    return Array::ofStrings(descriptions, stored.shape, DType::Variant);
}

StoredStrings encodeBundleStrings(Values strings)
{
    Buffer bytes;
    std::uint32_t crc = 0;
    for (const std::string_view string : strings.strings()) {
        wire::appendVarint(bytes, string.size());
        crc = crcWithLength(crc, string.size(), false);
    }
    const std::size_t lengthsEnd = bytes.size();
    bytes.append(bytesOf(maskCrc(crc)));
    for (const std::string_view string : strings.strings())
        bytes.append(string);
    crc = crc32c(bytes.view().substr(lengthsEnd), crc);
    return {.bytes = std::make_shared<Buffer>(std::move(bytes)), .maskedCrc = maskCrc(crc)};
}

} // namespace tensorscope
