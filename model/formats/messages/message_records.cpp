#include "model/formats/messages/message_records.h"

#include "model/formats/example/example_decoder.h"
#include "model/formats/messages/message_json.h"
#include "model/formats/messages/message_types.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/example.pb.h"

#include <deque>

namespace tensorscope {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;
using Prototype = std::shared_ptr<const pb::Message>;

/// A message of another type often parses, with nothing but unknown fields.
bool parseAsOwnType(std::string_view payload, pb::Message& message)
{
    if (!parseMessage(payload, message))
        return false;
    std::vector<const Field*> fields;
    message.GetReflection()->ListFields(message, &fields);
    return !fields.empty() || message.GetReflection()->GetUnknownFields(message).empty();
}

DType dtypeOfField(const Field& field)
{
    switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32: return DType::Int32;
    case Field::CPPTYPE_INT64: return DType::Int64;
    case Field::CPPTYPE_UINT32: return DType::UInt32;
    case Field::CPPTYPE_UINT64: return DType::UInt64;
    case Field::CPPTYPE_FLOAT: return DType::Float32;
    case Field::CPPTYPE_DOUBLE: return DType::Float64;
    case Field::CPPTYPE_BOOL: return DType::Bool;
    default: return DType::String;
    }
}

bool isBuiltInExample(const pb::Descriptor& type)
{
    const pb::Descriptor& ours = *tensorflow::Example::descriptor();
    return type.full_name() == ours.full_name() && type.file()->name() == ours.file()->name();
}

class MessageDecoder final : public PayloadDecoder {
public:
    MessageDecoder(const ColumnChoice& choice, Prototype prototype)
        : PayloadDecoder(choice), m_prototype(std::move(prototype)), m_message(m_prototype->New())
    {
    }

private:
    /// A field at one place in the tree of messages. Children are made when first met, since types may recurse.
    struct Node {
        const Field* field = nullptr;
        std::string path;
        std::optional<Column*> column;
        bool isFilled = false;
        std::vector<Node> children;
    };

    bool decode(Row row, const RecordOrigin& /*origin*/, std::span<const std::string_view> frames) override
    {
        if (!parseAsOwnType(frames.front(), *m_message))
            return false;
        if (row <= m_lastRow || !m_strings)
            m_strings = std::make_shared<std::deque<std::string>>();
        m_lastRow = row;
        keepAlive(m_strings);
        addFields(*m_message, m_root);
        for (Node* node : std::exchange(m_filled, {})) {
            (*node->column)->endCell(row);
            node->isFilled = false;
        }
        for (Column* feature : std::exchange(m_filledFeatures, {}))
            feature->endCell(row);
        return true;
    }

    void addFields(const pb::Message& message, Node& parent)
    {
        const pb::Descriptor& type = *message.GetDescriptor();
        for (int i = static_cast<int>(parent.children.size()); i < type.field_count(); ++i)
            parent.children.push_back({type.field(i), parent.path + (parent.field ? "/" : "") + type.field(i)->name()});
        const pb::Reflection& reflection = *message.GetReflection();
        for (Node& node : parent.children) {
            const Field* field = node.field;
            if (field->is_repeated()) {
                for (int i = 0; i < reflection.FieldSize(message, field); ++i)
                    addValue(message, node, i);
            } else if (!field->has_presence() || reflection.HasField(message, field)) {
                addValue(message, node, -1);
            }
        }
    }

    void addFeatures(const pb::Message& example, const Node& parent)
    {
        for (const auto& [name, cell] : decodeExample(example.SerializeAsString()).cells) {
            Column* feature = column(parent.path + '/' + name, cell.dtype());
            if (!feature)
                continue;
            feature->items().append(cell.values.bytes());
            keepAlive(cell.owner);
            m_filledFeatures.insert(feature);
        }
    }

    /// `index` is -1 for a field that is not repeated.
    void addValue(const pb::Message& message, Node& node, int index)
    {
        using R = pb::Reflection;
        const R& reflection = *message.GetReflection();
        const Field* field = node.field;
        if (const pb::Descriptor* type = field->message_type()) {
            const pb::Message& inner = index < 0 ? reflection.GetMessage(message, field)
                                                 : reflection.GetRepeatedMessage(message, field, index);
            return isBuiltInExample(*type) ? addFeatures(inner, node) : addFields(inner, node);
        }
        if (!node.column)
            node.column = column(node.path, dtypeOfField(*field));
        if (!*node.column)
            return;
        if (!node.isFilled)
            m_filled.push_back(&node);
        node.isFilled = true;

        Buffer& items = (*node.column)->items();
        const auto get = [&](auto single, auto repeated) {
            return index < 0 ? (reflection.*single)(message, field) : (reflection.*repeated)(message, field, index);
        };
        const auto addText = [&](std::string text) {
            items.append(bytesOf(std::string_view(m_strings->emplace_back(std::move(text)))));
        };
        switch (field->cpp_type()) {
        case Field::CPPTYPE_INT32: return items.append(bytesOf(get(&R::GetInt32, &R::GetRepeatedInt32)));
        case Field::CPPTYPE_INT64: return items.append(bytesOf(get(&R::GetInt64, &R::GetRepeatedInt64)));
        case Field::CPPTYPE_UINT32: return items.append(bytesOf(get(&R::GetUInt32, &R::GetRepeatedUInt32)));
        case Field::CPPTYPE_UINT64: return items.append(bytesOf(get(&R::GetUInt64, &R::GetRepeatedUInt64)));
        case Field::CPPTYPE_FLOAT: return items.append(bytesOf(get(&R::GetFloat, &R::GetRepeatedFloat)));
        case Field::CPPTYPE_DOUBLE: return items.append(bytesOf(get(&R::GetDouble, &R::GetRepeatedDouble)));
        case Field::CPPTYPE_BOOL: return items.append(bytesOf(get(&R::GetBool, &R::GetRepeatedBool)));
        case Field::CPPTYPE_ENUM: {
            const int number = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
            const pb::EnumValueDescriptor* value = field->enum_type()->FindValueByNumber(number);
            return addText(value ? value->name() : std::to_string(number));
        }
        default: return addText(get(&R::GetString, &R::GetRepeatedString));
        }
    }

    Prototype m_prototype;
    std::unique_ptr<pb::Message> m_message;
    Node m_root;
    std::vector<Node*> m_filled;
    std::set<Column*> m_filledFeatures;
    std::shared_ptr<std::deque<std::string>> m_strings;
    Row m_lastRow = 0;
};

} // namespace

void decodeAsMessages(FramedFormat& format, const DecodeAs& as, Survey& survey)
{
    const Prototype prototype = findMessageType(as, survey);
    format.info.payload = as.type;
    format.info.otherInputs.insert(format.info.otherInputs.end(), as.definitions.begin(), as.definitions.end());
    format.decoder = decoderFactory<MessageDecoder>(prototype);
    format.info.messageJson = [prototype](std::string_view payload) {
        const std::unique_ptr<pb::Message> message(prototype->New());
        return parseAsOwnType(payload, *message) ? std::optional(messageJson(*message)) : std::nullopt;
    };
}

IndexedRecordsPtr openBareMessage(const File& file, const DecodeAs& as, Survey& survey)
{
    FramedFormat format{.info = {.format = "protobuf message", .files = {{file}}},
                        .layout = {.framing = Framing::None}};
    decodeAsMessages(format, as, survey);
    if (file.size() >= maxRecordBytes || !format.info.messageJson(file.readAll(survey.progress()).view()))
        throw Error("{}: is not a {}. Try another type.", file.path().string(), as.type);
    return openFramed(std::move(format));
}

} // namespace tensorscope
