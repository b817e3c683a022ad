#include "model/formats/messages/message_json.h"

#include "model/data/notation.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/data_service.pb.h"
#include "proto/event.pb.h"

#include <google/protobuf/util/json_util.h>

namespace tensorscope {
namespace {

namespace pb = google::protobuf;
namespace service = tensorflow::data;

template <typename Message>
void replaceIfParses(const std::string& bytes, Json& place)
{
    if (Message message; parseMessage(bytes, message))
        place = messageJson(message);
}

/// The op that reads from a service takes its processing mode from a constant, and its cache options as bytes.
void explainServiceNodes(const pb::RepeatedPtrField<tensorflow::NodeDef>& nodes, Json& json)
{
    for (int i = 0; i < nodes.size(); ++i) {
        const tensorflow::NodeDef& node = nodes[i];
        if (!node.op().starts_with("DataServiceDataset"))
            continue;
        if (const auto options = node.attr().find("cross_trainer_cache_options"); options != node.attr().end())
            replaceIfParses<service::CrossTrainerCacheOptions>(options->second.s(),
                                                               json[i]["attr"][options->first]["s"]);
        const std::string input = node.input_size() > 1 ? node.input(1).substr(0, node.input(1).find(':')) : "";
        const auto constant = std::ranges::find(nodes, input, &tensorflow::NodeDef::name);
        if (constant == nodes.end() || !constant->attr().contains("value"))
            continue;
        const std::optional<Array> mode = parseTensor(constant->attr().at("value").tensor().SerializeAsString());
        if (mode && mode->dtype() == DType::String && mode->values.size == 1)
            replaceIfParses<service::ProcessingModeDef>(std::string(mode->values.strings()[0]),
                                                        json[i]["processingMode"]);
    }
}

void explain(const pb::Message& message, Json& json)
{
    if (const auto* mode = dynamic_cast<const service::ProcessingModeDef*>(&message);
        mode && mode->sharding_policy() == 0)
        json["shardingPolicy"] = "OFF";
    else if (const auto* config = dynamic_cast<const service::DataServiceConfig*>(&message);
             config && config->deployment_mode() == 0)
        json["deploymentMode"] = "DEPLOYMENT_MODE_UNSPECIFIED";
    else if (const auto* metadata = dynamic_cast<const service::DataServiceMetadata*>(&message);
             metadata && metadata->cardinality() < 0)
        json["cardinalityMeaning"] = cardinalityText(metadata->cardinality());
    else if (const auto* graph = dynamic_cast<const tensorflow::GraphDef*>(&message); graph && graph->node_size() > 0)
        explainServiceNodes(graph->node(), json["node"]);
    else if (const auto* function = dynamic_cast<const tensorflow::FunctionDef*>(&message);
             function && function->node_def_size() > 0)
        explainServiceNodes(function->node_def(), json["nodeDef"]);
    else if (const auto* event = dynamic_cast<const tensorflow::Event*>(&message); event && event->has_graph_def())
        replaceIfParses<tensorflow::GraphDef>(event->graph_def(), json["graphDef"]);
}

void addUnknownFields(const pb::UnknownFieldSet& fields, Json& json)
{
    for (int i = 0; i < fields.field_count(); ++i) {
        const pb::UnknownField& field = fields.field(i);
        Json& values = json["unknownFields"][std::to_string(field.number())];
        switch (field.type()) {
        case pb::UnknownField::TYPE_VARINT: values.push_back(field.varint()); break;
        case pb::UnknownField::TYPE_FIXED32: values.push_back(field.fixed32()); break;
        case pb::UnknownField::TYPE_FIXED64: values.push_back(field.fixed64()); break;
        case pb::UnknownField::TYPE_LENGTH_DELIMITED:
            values.push_back(notation::bytesJson(field.length_delimited()));
            break;
        case pb::UnknownField::TYPE_GROUP: addUnknownFields(field.group(), values.emplace_back()); break;
        }
    }
}

/// Walks a message and its JSON side by side.
void annotate(const pb::Message& message, Json& json)
{
    if (!json.is_object() || message.GetDescriptor()->file()->package() == "google.protobuf")
        return; // The well-known types have notations of their own.
    const pb::Reflection& reflection = *message.GetReflection();
    std::vector<const pb::FieldDescriptor*> fields;
    reflection.ListFields(message, &fields);
    for (const pb::FieldDescriptor* field : fields) {
        if (!field->message_type() || field->is_map() || !json.contains(field->json_name()))
            continue;
        Json& member = json[field->json_name()];
        if (!field->is_repeated())
            annotate(reflection.GetMessage(message, field), member);
        for (int i = 0; field->is_repeated() && i < std::ssize(member); ++i)
            annotate(reflection.GetRepeatedMessage(message, field, i), member[i]);
    }
    addUnknownFields(reflection.GetUnknownFields(message), json);
    explain(message, json);
}

} // namespace

Json messageJson(const pb::Message& message)
{
    std::string text;
    const bool printed = message.IsInitialized() && pb::util::MessageToJsonString(message, &text).ok();
    Json json = Json::parse(text, nullptr, false);
    if (!printed || json.is_discarded())
        return {{"bytes", notation::bytesJson(message.SerializePartialAsString())}};
    annotate(message, json);
    return json;
}

std::string cardinalityText(std::int64_t cardinality)
{
    return cardinality == -1 ? "infinite" : cardinality == -2 ? "unknown" : std::to_string(cardinality);
}

} // namespace tensorscope
