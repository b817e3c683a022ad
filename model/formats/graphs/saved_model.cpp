#include "model/formats/graphs/saved_model.h"

#include "model/formats/checkpoint/bundle.h"
#include "model/formats/foreign_files.h"
#include "model/formats/graphs/frozen_graph.h"
#include "model/formats/graphs/skim.h"
#include "model/formats/messages/text_message.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "proto/graph.pb.h"
#include <set>

namespace tensorscope {
namespace {

using SavedModel = graph::SavedModel;

std::vector<ModelGraph::Port> portsOf(const google::protobuf::RepeatedPtrField<SavedModel::Port>& stored)
{
    std::vector<ModelGraph::Port> ports;
    for (const SavedModel::Port& port : stored) {
        const SavedModel::TensorInfo& tensor = port.value();
        std::string dtype = tensor.dtype() == 0 ? "" : dtypeName(dtypeFromNumber(tensor.dtype()));
        if (tensor.has_coo_sparse() || tensor.has_composite_tensor())
            dtype = fmt::format("{}{}{}", tensor.has_coo_sparse() ? "sparse" : "composite", dtype.empty() ? "" : " ",
                                dtype);
        ports.push_back({port.key(), dtype,
                         tensor.has_composite_tensor() ? std::nullopt : shapeOfPort(tensor.tensor_shape()),
                         tensor.name()});
    }
    std::ranges::sort(ports, naturalLess, &ModelGraph::Port::name);
    return ports;
}

/// Those that the graph names, and any others that lie with them.
void addAssets(const SavedModel::MetaGraph& meta, const Path& folder, ModelGraph& model, Survey& survey)
{
    std::set<std::string> assets;
    for (const char* subfolder : {"assets", "assets.extra"}) {
        for (const Path& file : survey.filesIn(folder / subfolder))
            assets.insert(Path(subfolder) / file.filename());
    }
    for (const SavedModel::Asset& asset : meta.asset_file_def()) {
        const Path path = Path("assets") / Path(asset.filename()).filename();
        if (assets.insert(path).second && !survey.mayExist(folder / path))
            model.missingAssets.push_back(path);
    }
    model.assets.assign(assets.begin(), assets.end());
}

ModelGraph readSavedGraph(const Path& path, const Progress& progress)
{
    Survey survey(progress);
    const File& file = survey.open(path);
    refuseLfsPointer(file);
    SavedModel saved;
    if (path.extension() == ".pbtxt")
        readTextMessage(file, saved, progress);
    else if (const std::optional<Problem> problem = skimMessage(file, saved, progress))
        throw Error(about(path), "its graph cannot be read: {}.", problem->message);
    if (saved.meta_graphs().empty())
        throw Error(about(path), "holds no graph.");

    // Of several, the one that a server would load.
    const auto isServed = [](const SavedModel::MetaGraph& meta) {
        return meta.meta_info_def().tags_size() == 1 && meta.meta_info_def().tags(0) == "serve";
    };
    const auto served = std::ranges::find_if(saved.meta_graphs(), isServed);
    const SavedModel::MetaGraph& meta = served == saved.meta_graphs().end() ? saved.meta_graphs(0) : *served;
    ModelGraph model{.tensorFlowVersion = meta.meta_info_def().tensorflow_version()};
    model.tags.assign(meta.meta_info_def().tags().begin(), meta.meta_info_def().tags().end());
    for (const SavedModel::MetaGraph& other : saved.meta_graphs()) {
        if (&other != &meta)
            model.otherTags.push_back(fmt::format("{}", fmt::join(other.meta_info_def().tags(), ",")));
    }
    for (const SavedModel::NamedSignature& signature : meta.signature_def()) {
        if (!signature.key().starts_with("__saved_model_")) // These only name an op that loading runs.
            model.signatures.push_back(
                {signature.key(), portsOf(signature.value().inputs()), portsOf(signature.value().outputs())});
    }
    std::ranges::sort(model.signatures, naturalLess, &ModelGraph::Signature::name);
    for (const SavedModel::Op& node : meta.graph_def().node())
        ++model.ops[node.op()];
    for (const SavedModel::Function& function : meta.graph_def().library().function()) {
        for (const SavedModel::Op& node : function.node_def())
            ++model.ops[node.op()];
    }
    addAssets(meta, folderOf(path), model, survey);
    return model;
}

} // namespace

TensorSetPtr openSavedModel(const Path& folder, Survey& survey)
{
    const bool isBinary = survey.isFile(folder / "saved_model.pb");
    const Path description = folder / (isBinary ? "saved_model.pb" : "saved_model.pbtxt");
    const auto describe = [&description](TensorSetInfo& info) {
        info.otherInputs.push_back(description);
        info.readGraph = [description](const Progress& progress) { return readSavedGraph(description, progress); };
    };
    const Path variables = folder / "variables";
    if (survey.mayExist(variables) && !survey.list(variables).files.empty())
        return openBundle(variables / "variables", survey, describe);

    const auto tensors = std::make_shared<AssembledTensors>("SavedModel", folder);
    describe(tensors->draft());
    const ModelGraph model = readSavedGraph(description, survey.progress());
    if (model.ops.contains("VarHandleOp") || model.ops.contains("VariableV2"))
        tensors->draft().problems.push_back(
            {.file = variables,
             .message = "is missing or empty, though the graph has variables. Copy the model again"});
    if (isBinary)
        addConstantsOfSavedModel(survey.open(description), *tensors, survey.progress());
    return tensors;
}

std::optional<Shape> shapeOfPort(const tensorflow::TensorShapeProto& shape)
{
    if (shape.unknown_rank())
        return std::nullopt;
    Shape sizes;
    for (const auto& axis : shape.dim())
        sizes.push_back(axis.size());
    return sizes;
}

} // namespace tensorscope
