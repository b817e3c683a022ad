#pragma once

#include "model/io/buffer.h"

#include <cstdint>
#include <optional>

/// Protobuf's wire format, for the places that cannot afford a copy or have no schema.
namespace tensorscope::wire {

enum class Type : std::uint8_t { Varint, Fixed64, Bytes, StartGroup, EndGroup, Fixed32 };

inline constexpr int maxNesting = 100;
inline constexpr std::size_t maxVarintBytes = 10;

/// Takes a varint off the front of `bytes`; nothing if it is cut short or too long.
inline std::optional<std::uint64_t> takeVarint(std::string_view& bytes)
{
    std::uint64_t value = 0;
    const std::size_t limit = std::min(bytes.size(), maxVarintBytes);
    for (std::size_t i = 0; i < limit; ++i) {
        const auto byte = static_cast<std::uint8_t>(bytes[i]);
        value |= std::uint64_t{byte & 0x7fU} << (7 * i);
        if (byte < 0x80) {
            bytes.remove_prefix(i + 1);
            return value;
        }
    }
    return std::nullopt;
}

inline void appendVarint(Buffer& out, std::uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        out.append(static_cast<char>(value | 0x80));
    out.append(static_cast<char>(value));
}

struct Field {
    std::uint32_t number = 0;
    Type type = Type::Varint;
    std::uint64_t varint = 0;
    std::string_view bytes; ///< The content of every type but Varint.

    bool isBytes(std::uint32_t wanted) const { return number == wanted && type == Type::Bytes; }
};

/// Takes the next field off the front of `message`; nothing if it is malformed.
std::optional<Field> takeField(std::string_view& message, int depth = 0);

/// Calls `visit` for each field while it returns true. False if it stopped early or the message is malformed.
template <typename Visit>
bool forEachField(std::string_view message, Visit visit)
{
    while (!message.empty()) {
        const std::optional<Field> field = takeField(message);
        if (!field || field->type == Type::EndGroup || !visit(*field))
            return false;
    }
    return true;
}

} // namespace tensorscope::wire
