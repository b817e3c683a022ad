#include "model/io/checksum.h"

#include "model/io/buffer.h"

#include <isa-l/crc.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#define ZLIB_CONST
#include <zlib.h>

namespace tensorscope {
namespace {

/// The product of two polynomials modulo CRC-32C's, with x^0 in the top bit.
std::uint32_t multiplyPolynomials(std::uint32_t left, std::uint32_t right)
{
    std::uint32_t product = 0;
    for (; left != 0; left <<= 1) {
        product ^= (left >> 31) * right;
        right = (right >> 1) ^ ((right & 1) * 0x82f63b78U);
    }
    return product;
}

} // namespace

std::uint32_t crc32c(std::string_view bytes, std::uint32_t before)
{
    std::uint32_t state = ~before;
    while (!bytes.empty()) {
        // ISA-L takes an int for the size, and only reads through its pointer.
        const std::size_t size = std::min(bytes.size(), GiB);
        state = crc32_iscsi(reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())), static_cast<int>(size),
                            state);
        bytes.remove_prefix(size);
    }
    return ~state;
}

std::uint32_t crc32cShare(std::uint32_t partCrc, std::uint64_t bytesAfterPart)
{
    std::uint32_t power = 1U << 23; // x^8, the shift by one byte
    for (; bytesAfterPart != 0; bytesAfterPart >>= 1) {
        if (bytesAfterPart & 1)
            partCrc = multiplyPolynomials(partCrc, power);
        power = multiplyPolynomials(power, power);
    }
    return partCrc;
}

std::uint32_t zipCrc(std::string_view bytes, std::uint32_t before)
{
    return crc32_gzip_refl(before, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::uint32_t zipCrcJoined(std::uint32_t first, std::uint32_t second, std::uint64_t sizeOfSecond)
{
    return static_cast<std::uint32_t>(::crc32_combine(first, second, static_cast<z_off_t>(sizeOfSecond)));
}

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace tensorscope
