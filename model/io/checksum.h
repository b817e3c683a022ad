#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace tensorscope {

/// CRC-32C of `bytes`, continuing from the CRC of what came before them.
std::uint32_t crc32c(std::string_view bytes, std::uint32_t before = 0);

/// The share that a part's CRC has in the CRC of the whole. The shares of all parts combine by xor, in any order.
std::uint32_t crc32cShare(std::uint32_t partCrc, std::uint64_t bytesAfterPart);

/// The CRC-32 of zip and gzip, continuing from that of what came before.
std::uint32_t zipCrc(std::string_view bytes, std::uint32_t before = 0);
/// That of two parts together.
std::uint32_t zipCrcJoined(std::uint32_t first, std::uint32_t second, std::uint64_t sizeOfSecond);

/// The form in which TensorFlow stores every CRC.
constexpr std::uint32_t maskCrc(std::uint32_t crc)
{
    return std::rotr(crc, 15) + 0xa282ead8U;
}

inline std::uint32_t maskedCrc(std::string_view bytes)
{
    return maskCrc(crc32c(bytes));
}

/// A quick hash for telling values apart; no defence against an adversary.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

} // namespace tensorscope
