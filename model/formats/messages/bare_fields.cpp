#include "model/formats/messages/bare_fields.h"

#include "model/formats/content/content_kind.h"

namespace tensorscope {
namespace {

using FieldVisitor = std::function<void(const std::string&, const wire::Field&)>;

bool looksLikeMessage(std::string_view bytes)
{
    const Content::Kind kind = contentOf(bytes).kind;
    if (kind == Content::Kind::Message || kind == Content::Kind::Example)
        return true;
    // One that starts with a string in field 1 reads as text if the string's length is a printable byte.
    const auto isString = [](const wire::Field& field) { return field.isBytes(1); };
    return kind == Content::Kind::Text && bytes.starts_with('\n') && wire::forEachField(bytes, isString);
}

bool walkFields(std::string_view message, const std::string& parent, int depth, const FieldVisitor& visit)
{
    constexpr int deepest = 16;
    return wire::forEachField(message, [&](const wire::Field& field) {
        const std::string path = parent + std::to_string(field.number);
        if (field.type == wire::Type::Bytes && depth < deepest && looksLikeMessage(field.bytes))
            return walkFields(field.bytes, path + '/', depth + 1, visit);
        visit(path, field);
        return true;
    });
}

DType dtypeOfWireType(wire::Type type)
{
    switch (type) {
    case wire::Type::Varint: return DType::Int64;
    case wire::Type::Fixed32: return DType::Float32;
    case wire::Type::Fixed64: return DType::Float64;
    default: return DType::String;
    }
}

} // namespace

bool forEachInnermostField(std::string_view message, const FieldVisitor& visit)
{
    return walkFields(message, {}, 0, visit);
}

bool BareFieldsDecoder::decode(Row row, const RecordOrigin& /*origin*/, std::span<const std::string_view> frames)
{
    std::set<Column*> filled;
    const bool isWhole = forEachInnermostField(frames.front(), [&](const std::string& path, const wire::Field& field) {
        Column* target = column("field_" + path, dtypeOfWireType(field.type));
        if (!target)
            return;
        filled.insert(target);
        if (target->dtype() == DType::String)
            target->items().append(bytesOf(field.bytes));
        else
            target->items().append(field.type == wire::Type::Varint ? bytesOf(field.varint) : field.bytes);
    });
    for (Column* target : filled)
        target->endCell(row);
    return isWhole;
}

} // namespace tensorscope
