#include "model/formats/hdf5/keras_files.h"

#include "model/data/text.h"
#include "model/formats/foreign_files.h"
#include "model/formats/hdf5/hdf5_listing.h"
#include "model/formats/hdf5/keras_names.h"
#include "model/formats/stored/weight_map.h"
#include "model/formats/stored/zip_archive.h"
#include "model/io/text_file.h"

namespace tensorscope {
namespace {

constexpr std::uint64_t largestConfiguration = 256 * MiB;

/// As JSON if it is that, else as text that is safe to print.
Json jsonOrText(std::string_view text)
try {
    return text.starts_with('{') ? parseJson(text) : Json(nameText(text));
} catch (const Json::exception&) {
    return nameText(text); // Python writes NaN and Infinity, which JSON lacks.
}

Json attributesJson(const SortedJson& attributes)
{
    Json json = Json::object();
    for (const auto& [name, value] : attributes.items()) {
        Json& shown = json[nameText(name)];
        for (const SortedJson& item : value.is_array() ? value : SortedJson::array({value}))
            shown.push_back(item.is_string() ? jsonOrText(item.get_ref<const std::string&>()) : Json(item));
        if (!value.is_array())
            shown = Json(shown.at(0));
    }
    return json;
}

/// Gathers the arrays of one or more HDF5 files, and names them once all are there.
class KerasModel {
public:
    KerasModel(const Path& path, const Progress& progress)
        : m_tensors(std::make_shared<AssembledTensors>("HDF5", path, KernelOrder::HWIO)), m_progress(progress)
    {
    }

    AssembledTensors& tensors() { return *m_tensors; }
    Json& metadata() { return m_tensors->draft().metadata; }

    void addFile(const File& file)
    {
        if (!startsAsHdf5(file, m_progress)) {
            refuseForeignFile(file, m_progress);
            throw Error(about(file.path()), "does not start as an HDF5 file does. Copy it again.");
        }
        add(std::make_shared<StoredBytes>(file));
        m_tensors->draft().files.push_back(file);
    }

    void add(const StoredBytesPtr& bytes) { addHdf5Arrays(bytes, *m_tensors, m_attributes, m_progress); }

    /// A model that was saved without zipping has the same files in a folder.
    void addConfigurationBeside(const Path& weights, Survey& survey)
    {
        const Path config = folderOf(weights) / "config.json";
        if (!weights.filename().native().starts_with("model.weights.") || !survey.isFile(config))
            return;
        m_tensors->draft().otherInputs.push_back(config);
        try {
            metadata()["model_config"] = jsonOrText(readText(survey.open(config), m_progress));
        } catch (const Error& error) {
            m_tensors->draft().warnings.emplace_back(error.what());
        }
    }

    TensorSetPtr finish(std::string_view kerasFormat)
    {
        TensorSetInfo& info = m_tensors->draft();
        metadata().update(attributesJson(m_attributes[""].is_object() ? m_attributes[""] : SortedJson::object()));
        if (nameKerasTensors(info.tensors, m_attributes, metadata().value("model_config", Json())) ||
            info.format != "HDF5")
            info.format = kerasFormat;
        else
            showOtherAttributes();
        m_tensors->dropClashingNames();
        return m_tensors;
    }

private:
    void showOtherAttributes()
    {
        constexpr std::size_t mostShown = 1000;
        for (const auto& [path, attributes] : m_attributes) {
            if (!path.empty() && metadata().size() < mostShown)
                metadata()["/" + nameText(path)] = attributesJson(attributes);
        }
    }

    std::shared_ptr<AssembledTensors> m_tensors;
    Hdf5Attributes m_attributes;
    const Progress& m_progress;
};

void addArchiveMetadata(const ZipArchive& archive, KerasModel& model, const Progress& progress)
{
    for (const auto& [name, member] : archive.members) {
        try {
            if (name == "config.json")
                model.metadata()["model_config"] =
                    jsonOrText(archive.read(member, largestConfiguration, progress).view());
            else if (name.starts_with("assets/") && !name.ends_with('/'))
                model.metadata()["assets"].push_back(nameText(name));
            if (name != "metadata.json")
                continue;
            if (const Json json = jsonOrText(archive.read(member, largestConfiguration, progress).view());
                json.is_object())
                model.metadata().update(json);
        } catch (const Damage& damage) {
            model.tensors().draft().problems.push_back({.file = archive.file.path(), .message = damage.what()});
        }
    }
}

} // namespace

TensorSetPtr openHdf5(const Path& path, Survey& survey)
{
    KerasModel model(path, survey.progress());
    model.addFile(survey.open(path));
    model.addConfigurationBeside(path, survey);
    return model.finish(path.native().ends_with(".weights.h5") ? "Keras weights" : "Keras HDF5");
}

bool startsAsKerasArchive(const File& file)
{
    const std::string_view first = firstZipName(file.head());
    const bool startsWithWeights = first == "model.weights.h5";
    const bool startsWithMetadata =
        first == "metadata.json" && file.head().find("keras_version") != std::string_view::npos;
    return file.head().starts_with("PK\3\4") &&
           (startsWithWeights || startsWithMetadata || file.path().extension() == ".keras");
}

TensorSetPtr openKerasArchive(const Path& path, Survey& survey)
{
    const ZipArchive archive(survey.open(path), survey.progress());
    KerasModel model(path, survey.progress());
    TensorSetInfo& info = model.tensors().draft();
    info.format = "Keras archive";
    info.files = {archive.file};
    info.hasChecksums = true;
    if (archive.problem)
        info.problems.push_back(*archive.problem);
    addArchiveMetadata(archive, model, survey.progress());
    bool hasWeights = false;
    for (const auto& [name, member] : archive.members) {
        if (!name.ends_with(".weights.h5") || name.starts_with("assets/") || name.starts_with("__MACOSX/"))
            continue;
        const StoredBytesPtr bytes = archive.open(member);
        try {
            model.add(bytes);
        } catch (const Damage& damage) {
            throw Error(about(path), "{} cannot be unpacked: {}. Copy it again.", printable(name, 200), damage.what());
        }
        model.tensors().addCheckedWhole(bytes, name);
        hasWeights = true;
    }
    if (!hasWeights && archive.problem)
        throw Error(about(path), "is cut short, before its weights. Copy it again.");
    if (!hasWeights)
        throw Error(about(path),
                    "holds no model.weights.h5. Weights in Keras's .npz form are pickled, and unsupported.");
    return model.finish("Keras archive");
}

TensorSetPtr openKerasIndex(const Path& index, Survey& survey)
{
    KerasModel model(index, survey.progress());
    WeightMap map = WeightMap::read(index, survey);
    for (auto& [shard, groups] : map.shards) { // It lists groups of variables, from the root.
        for (std::string& group : groups)
            group = group.substr(group.starts_with('/') ? 1 : 0) + "/*";
    }
    addShards(map, model.tensors(), survey, [&model](const File& shard) { model.addFile(shard); });
    model.addConfigurationBeside(index, survey);
    return model.finish("Keras weights");
}

} // namespace tensorscope
