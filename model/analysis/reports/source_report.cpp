#include "model/analysis/reports/source_report.h"

#include "model/analysis/layers/totals.h"
#include "model/analysis/tensors/tensor_statistics.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

template <typename Info>
void addRemarks(const Info& info, Json& json)
{
    json["checksums"] = info.hasChecksums;
    if (!info.metadata.empty())
        json["metadata"] = info.metadata;
    if (!info.warnings.empty())
        json["warnings"] = info.warnings;
}

Json namesJson(const std::vector<std::string>& names)
{
    Json list = Json::array();
    for (const std::string& name : names)
        list.push_back(nameText(name));
    return list;
}

Json portsJson(const std::vector<ModelGraph::Port>& ports)
{
    Json json = Json::object();
    for (const ModelGraph::Port& port : ports)
        json[nameText(port.name)] = {
            {"dtype", port.dtype.empty() ? Json() : Json(port.dtype)},
            {"shape", port.shape ? Json(std::vector(port.shape->begin(), port.shape->end())) : Json()},
            {"tensor", nameText(port.tensor)}};
    return json;
}

} // namespace

Json describeRecords(const IndexedRecordSet& records)
{
    const RecordSetInfo& info = records.info();
    const IndexState index = records.indexState();
    Json json = {{"format", info.format}, {"compression", compressionOf(info)}, {"payload", info.payload}};
    if (index.complete)
        json["records"] = index.records;
    json["bytes"] = info.storedBytes();
    Json& files = json["files"] = Json::array();
    for (std::size_t i = 0; i < info.files.size(); ++i) {
        const auto& [file, codec] = info.files[i];
        files.push_back(
            {{"path", nameText(file.path().native())}, {"bytes", file.size()}, {"compression", codecName(codec)}});
        if (const std::optional<std::uint64_t> count = index.recordsByFile[i])
            files.back()["records"] = *count;
    }
    addRemarks(info, json);
    return json;
}

Json describeTensors(const TensorSetInfo& tensors)
{
    const Totals totals = Totals::of(tensors, tensors.allTensors());
    Json json = {{"format", tensors.format},
                 {"tensors", tensors.tensors.size()},
                 {"parameters", totals.ofRole(Role::Weight).values},
                 {"optimizer_values", totals.ofRole(Role::OptimizerState).values},
                 {"bytes", totals.bytes},
                 {"files", Json::array()}};
    for (const File& file : tensors.files)
        json["files"].push_back({{"path", nameText(file.path().native())}, {"bytes", file.size()}});
    addRemarks(tensors, json);
    if (!tensors.config.is_null())
        json["config.json"] = tensors.config;
    return json;
}

Json describeGraph(const ModelGraph& graph)
{
    Json json = {{"tags", namesJson(graph.tags)},
                 {"signatures", Json::object()},
                 {"ops", Json::object()},
                 {"assets", namesJson(graph.assets)}};
    for (const ModelGraph::Signature& signature : graph.signatures)
        json["signatures"][nameText(signature.name)] = {{"inputs", portsJson(signature.inputs)},
                                                        {"outputs", portsJson(signature.outputs)}};
    for (const auto& [op, count] : graph.ops)
        json["ops"][nameText(op)] = count;
    if (!graph.missingAssets.empty())
        json["missing_assets"] = namesJson(graph.missingAssets);
    if (!graph.otherTags.empty())
        json["tags_of_other_graphs"] = namesJson(graph.otherTags);
    if (!graph.tensorFlowVersion.empty())
        json["tensorflow_version"] = nameText(graph.tensorFlowVersion);
    if (!graph.producer.empty())
        json["producer"] = nameText(graph.producer);
    return json;
}

Json describeSource(const Source& source, const DataSet& data)
{
    const auto* records = std::get_if<IndexedRecordsPtr>(&data);
    Json json = records ? describeRecords(**records) : describeTensors(std::get<TensorSetPtr>(data)->info());
    for (const Source& child : source.children)
        json[source.kind == Source::Kind::Run ? "saves" : "splits"].push_back(nameText(child.name));
    for (const Source& file : source.unopenable)
        json["not_opened"].push_back(nameText(file.paths.front().native()));
    return json;
}

Json describeTensor(const TensorSet& tensors, TensorId id)
{
    const TensorInfo& tensor = tensors.tensor(id);
    Json json = tensorJson(tensor);
    json.update({{"readable_name", nameText(tensor.label())},
                 {"role", roleName(tensor.role)},
                 {"values", tensor.items()},
                 {"bytes", tensor.bytesInFile()}});
    if (!tensor.tiedTo.empty())
        json["tied_to"] = nameText(tensor.tiedTo);
    json.update(tensors.details(id));
    return json;
}

Json problemJson(const Problem& problem)
{
    Json json = {{"file", nameText(problem.file.native())},
                 {"offset", problem.offset ? Json(*problem.offset) : Json()}};
    if (problem.record)
        json["record"] = *problem.record;
    if (problem.tensor)
        json["tensor"] = nameText(*problem.tensor);
    json["message"] = problem.message;
    return json;
}

std::string compressionOf(const RecordSetInfo& info)
{
    std::set<Codec> codecs;
    for (const auto& [file, codec] : info.files) {
        if (file.size() > 0)
            codecs.insert(codec);
    }
    return codecs.size() > 1 ? "mixed" : std::string(codecName(codecs.empty() ? Codec::None : *codecs.begin()));
}

std::optional<ModelGraph> tryToReadGraph(const TensorSetInfo& tensors, std::vector<Problem>& problems,
                                         const Progress& progress)
try {
    return tensors.readGraph ? std::optional(tensors.readGraph(progress)) : std::nullopt;
} catch (const Error& error) {
    problems.push_back(
        Problem::of(error, error.fields().subject.empty() ? tensors.path : Path(error.fields().subject)));
    return std::nullopt;
}

} // namespace tensorscope
