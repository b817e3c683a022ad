#include "model/io/wire.h"

#include <limits>

namespace tensorscope::wire {
namespace {

bool takeContent(std::string_view& message, std::optional<std::uint64_t> size, Field& field)
{
    if (!size || *size > message.size())
        return false;
    field.bytes = message.substr(0, *size);
    message.remove_prefix(*size);
    return true;
}

bool takeGroup(std::string_view& message, int depth, Field& group)
{
    const std::string_view start = message;
    while (depth < maxNesting) {
        group.bytes = start.substr(0, start.size() - message.size());
        const std::optional<Field> inner = takeField(message, depth + 1);
        if (!inner)
            return false;
        if (inner->type == Type::EndGroup)
            return inner->number == group.number;
    }
    return false;
}

} // namespace

std::optional<Field> takeField(std::string_view& message, int depth)
{
    const std::optional<std::uint64_t> tag = takeVarint(message);
    if (!tag || *tag < 8 || *tag > std::numeric_limits<std::uint32_t>::max())
        return std::nullopt;
    Field field{.number = static_cast<std::uint32_t>(*tag >> 3), .type = static_cast<Type>(*tag & 7)};
    bool whole = false;
    switch (field.type) {
    case Type::Varint: {
        const std::optional<std::uint64_t> value = takeVarint(message);
        field.varint = value.value_or(0);
        whole = value.has_value();
        break;
    }
    case Type::Fixed64: whole = takeContent(message, 8, field); break;
    case Type::Fixed32: whole = takeContent(message, 4, field); break;
    case Type::Bytes: whole = takeContent(message, takeVarint(message), field); break;
    case Type::StartGroup: whole = takeGroup(message, depth, field); break;
    case Type::EndGroup: whole = true; break;
    }
    return whole ? std::optional(field) : std::nullopt;
}

} // namespace tensorscope::wire
