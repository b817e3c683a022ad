#include "model/formats/checkpoint/checkpoint_source.h"

#include "model/formats/checkpoint/bundle.h"
#include "model/formats/checkpoint/table.h"
#include "model/formats/checkpoint/v1_checkpoint.h"
#include "model/formats/messages/text_message.h"
#include "model/formats/tfrecord/shard_names.h"
#include "proto/checkpoint.pb.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::string_view stateFileName = "checkpoint";

/// The prefix of a file that is named as part of a bundle.
std::optional<Path> bundlePrefixOf(const Path& file)
{
    static const RE2 pattern(R"((?s)(.+)\.(index|meta|data-\d{5,}-of-\d{5,}))", RE2::Latin1);
    std::string prefix;
    return RE2::FullMatch(file.native(), pattern, &prefix) ? std::optional<Path>(prefix) : std::nullopt;
}

bool isTableFile(const Path& path)
{
    try {
        return isFile(path) && Table::hasMagic(File(path));
    } catch (const Error&) {
        return false;
    }
}

/// Other tools also write a NAME.index beside their files, so the name alone does not make a bundle.
bool isBundle(const Path& prefix, const std::vector<Path>& neighbours)
{
    const std::string data = prefix.filename().string() + ".data-";
    return isTableFile(withSuffix(prefix, ".index")) || std::ranges::any_of(neighbours, [&](const Path& file) {
               return file.filename().native().starts_with(data);
           });
}

std::vector<Path> v1ShardsOf(const Path& prefix, const std::vector<Path>& neighbours)
{
    std::vector<Path> shards;
    std::ranges::copy_if(neighbours, std::back_inserter(shards), [&](const Path& file) {
        const std::optional<ShardName> name = parseShardName(file.filename());
        return name && name->before == prefix.filename().string() + "-" && isTableFile(file);
    });
    return shards;
}

Path v1PrefixOf(const Path& file)
{
    const std::optional<ShardName> name = parseShardName(file);
    return name && name->before.ends_with('-') ? Path(name->before.substr(0, name->before.size() - 1)) : file;
}

Source v1Source(const Path& file, const std::vector<Path>& neighbours)
{
    const Path prefix = v1PrefixOf(file);
    const std::vector<Path> shards = prefix == file ? std::vector{file} : v1ShardsOf(prefix, neighbours);
    Source source =
        simpleSource(Source::Kind::Tensors, file, [shards](const Path&) { return openV1Checkpoint(shards); });
    source.name = displayName(prefix);
    return source;
}

std::vector<Path> neighboursOf(const Path& path)
{
    try {
        return listFolder(folderOf(path)).files;
    } catch (const Error&) {
        return {};
    }
}

/// The saves that the state file lists, oldest first, by their last components: its folders may be stale.
std::vector<std::string> listedSaves(const Path& folder)
{
    tensorflow::CheckpointState state;
    try {
        readTextMessage(folder / stateFileName, state);
    } catch (const Error&) {
        return {};
    }
    std::vector<std::string> names(state.all_model_checkpoint_paths().begin(),
                                   state.all_model_checkpoint_paths().end());
    std::erase(names, state.model_checkpoint_path());
    names.push_back(state.model_checkpoint_path());
    for (std::string& name : names) {
        name.erase(0, name.find_last_of("/\\") + 1);
        name.resize(std::min(name.size(), name.find("-???")));
    }
    return names;
}

std::string withoutDigits(std::string name)
{
    RE2::GlobalReplace(&name, R"([-\d.]+)", "");
    return name;
}

/// Saves of one series, oldest first. They open as the one that the state file calls newest, else as the last.
Source runOf(const Path& folder, std::vector<Source> saves, const std::vector<std::string>& listed)
{
    std::ranges::sort(saves, naturalLess, &Source::name);
    const auto rank = [&](const Source& save) { return std::ranges::find(listed, save.name) - listed.begin(); };
    if (std::ranges::all_of(saves, [&](const Source& save) { return rank(save) < std::ssize(listed); }))
        std::ranges::stable_sort(saves, {}, rank);
    const auto named = listed.empty() ? saves.end() : std::ranges::find(saves, listed.back(), &Source::name);
    const Source newest = named == saves.end() ? saves.back() : *named;
    return {.kind = Source::Kind::Run,
            .name = displayName(folder),
            .paths = {folder},
            .open = newest.open,
            .children = std::move(saves),
            .newest = newest.name};
}

} // namespace

bool isCheckpointPrefix(const Path& path)
{
    const std::vector<Path> neighbours = neighboursOf(path);
    return mayExist(withSuffix(path, ".index")) || isBundle(path, neighbours) || !v1ShardsOf(path, neighbours).empty();
}

std::optional<Source> recogniseCheckpoint(const Path& path)
{
    const bool isModelFile = path.filename() == "saved_model.pb" || path.filename() == "saved_model.pbtxt";
    if (const Path folder = isModelFile ? folderOf(path) : path; isFolder(folder)) {
        const Path prefix = folder / "variables" / "variables";
        if (!isFile(folder / "saved_model.pb") && !isFile(folder / "saved_model.pbtxt"))
            return std::nullopt;
        return simpleSource(Source::Kind::Tensors, folder, [prefix](const Path& model) {
            if (!isFolder(prefix.parent_path()) || std::filesystem::is_empty(prefix.parent_path()))
                throw Error("{}: is a SavedModel without variables, so it has no tensors to show.", model.string());
            return openBundle(prefix);
        });
    }
    const std::optional<Path> prefix = mayExist(path) ? bundlePrefixOf(path) : path;
    if (prefix && (isBundle(*prefix, neighboursOf(path)) || (*prefix == path && mayExist(withSuffix(path, ".index")))))
        return simpleSource(Source::Kind::Tensors, *prefix, openBundle);
    if (const Path table = prefix.value_or(path); isTableFile(table))
        return v1Source(table, neighboursOf(path));
    if (const std::vector<Path> shards = prefix ? v1ShardsOf(*prefix, neighboursOf(path)) : std::vector<Path>();
        !shards.empty())
        return v1Source(shards.front(), shards);
    std::vector<Path> files = path.filename() == stateFileName ? neighboursOf(path) : std::vector<Path>();
    const std::vector<Source> runs = checkpointsAmong(folderOf(path), files);
    return runs.size() == 1 ? std::optional(runs.front()) : std::nullopt;
}

std::vector<Source> checkpointsAmong(const Path& folder, std::vector<Path>& files)
{
    std::map<Path, Source> saves;
    std::vector<Path> others;
    for (const Path& file : files) {
        const std::optional<Path> prefix = bundlePrefixOf(file);
        if (prefix && (saves.contains(*prefix) || isBundle(*prefix, files)))
            saves.try_emplace(*prefix, simpleSource(Source::Kind::Tensors, *prefix, openBundle));
        else if (file.native().find(".tempstate") != std::string::npos)
            continue;
        else if (prefix || !isTableFile(file))
            others.push_back(file);
        else if (!saves.contains(v1PrefixOf(file)))
            saves.emplace(v1PrefixOf(file), v1Source(file, files));
    }
    files = std::move(others);
    if (saves.empty())
        return {};

    // A save that was interrupted has data and no index yet. It must not pass for the newest.
    const auto isWhole = [](const auto& save) {
        return mayExist(save.second.paths.front()) || mayExist(withSuffix(save.first, ".index"));
    };
    if (std::ranges::any_of(saves, isWhole))
        std::erase_if(saves, std::not_fn(isWhole));
    const std::vector<std::string> listed = listedSaves(folder);
    std::map<std::string, std::vector<Source>> series;
    for (auto& [prefix, save] : saves)
        series[withoutDigits(save.name)].push_back(std::move(save));
    const bool hasNewest = !listed.empty() && series.contains(withoutDigits(listed.back()));

    std::vector<Source> found;
    for (auto& [name, members] : series) {
        if (series.size() == 1 || (hasNewest ? name == withoutDigits(listed.back()) : members.size() > 1))
            found.insert(found.begin(), runOf(folder, std::move(members), listed));
        else
            std::ranges::move(members, std::back_inserter(found));
    }
    return found;
}

} // namespace tensorscope
