#include "model/formats/model_files.h"

#include "model/formats/file_names.h"
#include "model/formats/foreign_files.h"
#include "model/formats/gguf/gguf_files.h"
#include "model/formats/gguf/gguf_header.h"
#include "model/formats/graphs/frozen_graph.h"
#include "model/formats/hdf5/hdf5_listing.h"
#include "model/formats/hdf5/keras_files.h"
#include "model/formats/messages/message_records.h"
#include "model/formats/onnx/onnx_model.h"
#include "model/formats/pytorch/torch_files.h"
#include "model/formats/stored/weight_map.h"
#include "model/formats/tflite/tflite_model.h"
#include "model/formats/tfrecord/shard_names.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

using ModelOpener = TensorSetPtr (*)(const Path&, Survey&);

ModelOpener openerByContent(const File& file, const Progress& progress)
{
    if (startsAsHdf5(file, progress))
        return openHdf5;
    if (startsAsKerasArchive(file))
        return openKerasArchive;
    if (startsAsTorchFile(file))
        return openTorchFile;
    if (startsAsGguf(file))
        return openGguf;
    if (startsAsTflite(file))
        return openTflite;
    if (startsAsOnnx(file, progress))
        return openOnnx;
    return startsAsGraph(file) ? openFrozenGraph : nullptr;
}

/// For a file that content does not tell, so that opening it names what is wrong.
ModelOpener openerBySuffix(const Path& path)
{
    static const std::map<Path, ModelOpener> openers = {
        {".h5", openHdf5},       {".hdf5", openHdf5}, {".keras", openKerasArchive}, {".pt", openTorchFile},
        {".pth", openTorchFile}, {".gguf", openGguf}, {".tflite", openTflite},      {".onnx", openOnnx}};
    const auto found = openers.find(path.extension());
    return found == openers.end() ? nullptr : found->second;
}

ModelOpener openerOfIndex(const Path& path, Survey& survey)
{
    const std::string name = path.filename();
    if (name.ends_with(".bin.index.json") || name.ends_with(".pt.index.json") || name.ends_with(".pth.index.json"))
        return openTorchIndex;
    const std::optional<File> file = name.ends_with(".weights.json") ? survey.tryToOpen(path) : std::nullopt;
    return file && file->head().find("weight_map") != std::string_view::npos ? openKerasIndex : nullptr;
}

Source modelSource(const Path& path, ModelOpener open)
{
    static const RE2 ofCompanion(
        R"((optimizer|optim|scheduler|scaler|rng_state|random_states|training_args)(_\d+)?\.(pt|pth|bin))");
    Source source = simpleSource(Source::Kind::Tensors, path, open);
    source.mayBeSave = true;
    source.standing =
        RE2::FullMatch(source.name, ofCompanion) ? Source::Standing::Companion : Source::Standing::OtherModel;
    if (open != openOnnx && open != openFrozenGraph)
        return source;
    source.opener = [path, open](const DecodeAs& as, Survey& survey) -> DataSet { // Each is also one message.
        if (as.type.empty())
            return open(path, survey);
        return openBareMessage(survey.open(path), as, survey);
    };
    return source;
}

/// The files that are parts of another: shards that an index lists, and those of a split model after its first.
std::set<Path> partsOfOthers(const std::map<Path, ModelOpener>& models, Survey& survey)
{
    std::set<Path> parts;
    std::set<Path> splitModels;
    for (const auto& [path, open] : models) {
        const std::optional<ShardName> name = open == openGguf ? parseShardName(path) : std::nullopt;
        if (name && !splitModels.insert(name->withIndex(0)).second)
            parts.insert(path.filename());
        if (open != openTorchIndex && open != openKerasIndex)
            continue;
        try {
            for (const auto& [shard, names] : WeightMap::read(path, survey).shards)
                parts.insert(shard.filename());
        } catch (const Error&) {
            continue; // Opening the index tells why.
        }
    }
    return parts;
}

} // namespace

std::optional<Source> recogniseModelFile(const Path& path, Survey& survey)
{
    if (!survey.isFile(path))
        return std::nullopt;
    ModelOpener open = openerOfIndex(path, survey);
    if (!open)
        open = openerByContent(survey.open(path), survey.progress());
    return open ? std::optional(modelSource(path, open)) : std::nullopt;
}

std::optional<Source> recogniseRuinedModelFile(const Path& path, Survey& survey)
{
    const ModelOpener open = survey.isFile(path) ? openerBySuffix(path) : nullptr;
    return open ? std::optional(modelSource(path, open)) : std::nullopt;
}

std::vector<Source> modelFilesAmong(const Path& /*folder*/, std::vector<Path>& files, Survey& survey)
{
    std::map<Path, ModelOpener> models;
    std::map<std::string, ModelOpener> byPattern;
    for (const Path& path : files) {
        ModelOpener open = openerOfIndex(path, survey);
        const std::optional<File> file = open || !originalOfCopy(path).empty() ? std::nullopt : survey.tryToOpen(path);
        if (file)
            open = openerByContent(*file, survey.progress());
        if (open)
            byPattern[namePattern(path)] = models[path] = open;
    }
    // One that is named like the others, or as only a model is, is a ruined one.
    for (const Path& path : files) {
        const auto sibling = byPattern.empty() ? byPattern.end() : byPattern.find(namePattern(path));
        if (const ModelOpener open = sibling == byPattern.end() ? openerBySuffix(path) : sibling->second)
            models.emplace(path, open);
    }
    const std::set<Path> parts = partsOfOthers(models, survey);
    std::vector<Source> found;
    for (const Path& path : files) {
        if (models.contains(path) && !parts.contains(path.filename()))
            found.push_back(modelSource(path, models[path]));
    }
    std::erase_if(files, [&](const Path& path) { return models.contains(path) || parts.contains(path.filename()); });
    return found;
}

} // namespace tensorscope
