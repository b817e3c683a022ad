#include "model/formats/orbax/orbax_checkpoint.h"

#include "model/data/text.h"
#include "model/formats/orbax/ocdbt.h"
#include "model/formats/orbax/zarr_array.h"
#include "model/io/text_file.h"
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::string_view treeMetadataName = "_METADATA";
constexpr std::string_view stepMetadataName = "_CHECKPOINT_METADATA";

bool holdsAny(const Path& folder, std::initializer_list<std::string_view> names, Survey& survey)
{
    return std::ranges::any_of(names, [&](std::string_view name) { return survey.isFile(folder / name); });
}

bool isZarrFolder(const Path& folder, Survey& survey)
{
    return holdsAny(folder, {".zarray", ".zgroup", "zarr.json"}, survey);
}

bool isTreeFolder(const Path& folder, Survey& survey)
try {
    if (holdsAny(folder, {ocdbtManifestName, "_sharding"}, survey) || isZarrFolder(folder, survey))
        return true;
    if (survey.isFile(folder / treeMetadataName) &&
        survey.open(folder / treeMetadataName).head().find("tree_metadata") != std::string_view::npos)
        return true;
    // T5X and early Orbax keep the tree itself in a file of this name.
    const std::vector<Path>& arrays = survey.list(folder).folders;
    return survey.isFile(folder / "checkpoint") && !arrays.empty() && arrays.front().extension() != ".zarr" &&
           survey.isFile(arrays.front() / ".zarray");
} catch (const Error&) {
    return false;
}

/// Null if there is no such file. One that does not parse becomes a problem.
SortedJson readSideFile(const Path& path, TensorSetInfo& info, Survey& survey)
try {
    if (!survey.mayExist(path))
        return {};
    const SortedJson json =
        parseJson<SortedJson>(readText(info.files.emplace_back(survey.open(path)), survey.progress()));
    return json.is_object() ? json : SortedJson();
} catch (const SortedJson::exception& error) {
    info.problems.push_back(
        {.file = path, .message = fmt::format("is malformed ({})", printable(reasonOf(error), 300))});
    return {};
} catch (const Error& error) {
    info.problems.push_back(Problem::of(error, path));
    return {};
}

/// The names of the arrays that a tree should have, by their folders. Those join the keys with dots, which a key may
/// hold too.
std::map<std::string, std::string> namesInTree(const SortedJson& metadata)
try {
    static const RE2 ofArray(R"(.*\.Array|np\.ndarray|scalar)");
    std::map<std::string, std::string> names;
    for (const SortedJson& leaf : metadata.at("tree_metadata")) {
        const SortedJson& value = leaf.at("value_metadata");
        if (value.value("skip_deserialize", false) || !RE2::FullMatch(value.value("value_type", ""), ofArray))
            continue;
        std::vector<std::string> keys;
        for (const SortedJson& part : leaf.at("key_metadata"))
            keys.push_back(part.at("key").is_string() ? part["key"].get<std::string>() : part["key"].dump());
        names[fmt::format("{}", fmt::join(keys, "."))] = fmt::format("{}", fmt::join(keys, "/"));
    }
    return names;
} catch (const SortedJson::exception&) {
    return {};
}

Role roleInTree(const std::string& name)
{
    static const RE2 ofOptimizer("(^|/)(opt_states?|optimizer(_state)?|param_states)/", RE2::Latin1);
    static const RE2 ofModel("(^|/)optimizer/(target|model)/", RE2::Latin1); // Some optimizers hold what they train.
    static const RE2 ofCounter("(^|/)(step|count)(/value)?$|(^|/)rngs?(/|$)", RE2::Latin1);
    if (RE2::PartialMatch(name, ofOptimizer) && !RE2::PartialMatch(name, ofModel))
        return Role::OptimizerState;
    return RE2::PartialMatch(name, ofCounter) ? Role::Bookkeeping : Role::Weight;
}

void addTree(const Path& folder, const std::string& scope, AssembledTensors& tensors, Survey& survey)
{
    TensorSetInfo& info = tensors.draft();
    const SortedJson metadata = readSideFile(folder / treeMetadataName, info, survey);
    const auto says = [&metadata](const char* key) { return metadata.contains(key) && metadata[key] == true; };
    const bool isOcdbt = says("use_ocdbt") || survey.mayExist(folder / ocdbtManifestName);
    const bool isPlainZarr = metadata.is_null() && isZarrFolder(folder, survey);
    if (isPlainZarr)
        info.format = "Zarr";
    if (metadata.is_null() && survey.isFile(folder / "checkpoint"))
        info.warnings.push_back(
            fmt::format("Any small arrays within {} are not read.", (folder / "checkpoint").string()));
    if (const SortedJson strings = readSideFile(folder / "_strings.json", info, survey); !strings.empty())
        info.metadata[nameText(scope) + "strings"] = Json(strings);
    const auto store = std::make_shared<const KeyStore>(isOcdbt ? readOcdbt(folder, info, survey)
                                                                : listArrayFolders(folder, info, survey));

    std::map<std::string, std::string> expected = namesInTree(metadata);
    std::vector<std::pair<std::string, std::string>> arrays;
    for (const auto& [key, value] : *store) {
        if (!isArrayMetadata(key))
            continue;
        const std::string own =
            key.find('/') == std::string::npos ? displayName(folder) : key.substr(0, key.rfind('/'));
        const auto named = expected.extract(own);
        if (named)
            arrays.emplace_back(named.mapped(), key);
        else
            arrays.emplace_back(isPlainZarr ? own : absl::StrReplaceAll(own, {{".", "/"}}), key);
    }
    std::ranges::stable_sort(arrays, naturalLess, [](const auto& array) { return std::string_view(array.first); });
    for (const auto& [name, key] : arrays)
        addZarrArray({.name = scope + name, .role = roleInTree(scope + name)},
                     {store, key, folder, says("store_array_data_equal_to_fill_value")}, tensors, survey.progress());
    for (const auto& [own, name] : expected)
        tensors.addDefective({.name = scope + name, .shape = {0}}, "the tree lists it, and it is not there", folder);
}

/// A step has a folder for each of its items. Where several are trees, their names come first in those of the arrays.
std::vector<Path> treesOf(const Path& folder, Survey& survey)
{
    if (isTreeFolder(folder, survey))
        return {folder};
    std::vector<Path> trees;
    if (survey.isFile(folder / stepMetadataName))
        std::ranges::copy_if(survey.list(folder).folders, std::back_inserter(trees),
                             [&survey](const Path& item) { return isTreeFolder(item, survey); });
    return trees;
}

TensorSetPtr openOrbax(const Path& folder, Survey& survey)
{
    const auto tensors = std::make_shared<AssembledTensors>("Orbax", folder, KernelOrder::HWIO);
    TensorSetInfo& info = tensors->draft();
    const std::vector<Path> trees = treesOf(folder, survey);
    if (trees.empty())
        throw Error(about(folder), "is a step of an Orbax run, and holds no arrays.");
    const SortedJson step = readSideFile(folder / stepMetadataName, info, survey);
    for (const char* key : {"metrics", "custom_metadata"}) {
        if (step.contains(key) && !step[key].empty())
            info.metadata[key] = Json(step[key]);
    }
    for (const Path& item : survey.list(folder).folders) { // Such as the configuration.
        const bool isJsonItem = std::ranges::count(trees, item) == 0 && survey.isFile(item / "metadata");
        if (const SortedJson json = isJsonItem ? readSideFile(item / "metadata", info, survey) : SortedJson();
            !json.empty())
            info.metadata[nameText(item.filename().native())] = Json(json);
    }
    for (const Path& tree : trees) {
        try {
            addTree(tree, trees.size() > 1 ? tree.filename().string() + "/" : "", *tensors, survey);
        } catch (const Error& error) {
            if (trees.size() == 1)
                throw;
            info.problems.push_back(Problem::of(error, error.fields().subject));
        }
    }
    return tensors;
}

} // namespace

std::optional<Source> recogniseOrbax(const Path& path, Survey& survey)
{
    static const RE2 ofItsFiles(R"(manifest\.ocdbt|_METADATA|_CHECKPOINT_METADATA|\.zarray|\.zgroup|zarr\.json)");
    const Path folder =
        survey.isFile(path) && RE2::FullMatch(path.filename().native(), ofItsFiles) ? folderOf(path) : path;
    if (!survey.isFolder(folder) || !(survey.isFile(folder / stepMetadataName) || isTreeFolder(folder, survey)))
        return std::nullopt;
    Source source = simpleSource(Source::Kind::Tensors, folder, openOrbax);
    source.standing = Source::Standing::OtherModel;
    source.mayBeSave = true;
    return source;
}

} // namespace tensorscope
