#pragma once

#include "model/io/checksum.h"

namespace tensorscope {

/// Spreads the bits of a key. No two give the same.
inline std::uint64_t scrambled(std::uint64_t key)
{
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    return key ^ key >> 32;
}

/// What a string is counted under.
///
/// Most categories are a few letters, whose number a hash function would mispredict. These places cover up to five.
inline std::uint64_t keyOfString(std::string_view string)
{
    const std::size_t size = string.size();
    if (size - 1 >= 5)
        return hash64(string);
    std::uint64_t key = size;
    for (const std::size_t place : {std::size_t{0}, size / 4, size / 2, size * 3 / 4, size - 1})
        key = key << 8 | static_cast<std::uint8_t>(string[place]);
    return scrambled(key);
}

} // namespace tensorscope
