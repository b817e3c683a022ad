#include "model/formats/checkpoint/checkpoint_source.h"

#include "model/formats/checkpoint/bundle.h"
#include "model/formats/checkpoint/state_file.h"
#include "model/formats/checkpoint/table.h"
#include "model/formats/checkpoint/v1_checkpoint.h"
#include "model/formats/file_names.h"
#include "model/formats/tfrecord/shard_names.h"

#include "model/formats/graphs/saved_model.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// The prefix of a file that is named as part of a bundle.
std::optional<Path> bundlePrefixOf(const Path& file)
{
    static const RE2 pattern(R"((?s)(.+)\.(index|meta|data-\d{5,}-of-\d{5,}))", RE2::Latin1);
    std::string prefix;
    return RE2::FullMatch(file.native(), pattern, &prefix) ? std::optional<Path>(prefix) : std::nullopt;
}

bool isTableFile(const Path& path, Survey& survey)
{
    const std::optional<File> file = survey.tryToOpen(path);
    return file && Table::hasMagic(*file, survey.progress());
}

/// Other tools also write a NAME.index beside their files, so the name alone does not make a bundle.
bool isBundle(const Path& prefix, const std::vector<Path>& neighbours, Survey& survey)
{
    const std::string data = prefix.filename().string() + ".data-";
    const auto isItsData = [&data](const Path& file) { return file.filename().native().starts_with(data); };
    return isTableFile(withSuffix(prefix, ".index"), survey) || std::ranges::any_of(neighbours, isItsData);
}

/// All of them if any is a table, so that a ruined one is reported.
std::vector<Path> v1ShardsOf(const Path& prefix, const std::vector<Path>& neighbours, Survey& survey)
{
    std::vector<Path> shards;
    std::ranges::copy_if(neighbours, std::back_inserter(shards), [&](const Path& file) {
        const std::optional<ShardName> name = parseShardName(file.filename());
        return name && name->before == prefix.filename().string() + "-" && name->after.find('.') == std::string::npos;
    });
    const bool hasTable =
        std::ranges::any_of(shards, [&survey](const Path& file) { return isTableFile(file, survey); });
    return hasTable ? shards : std::vector<Path>();
}

Path v1PrefixOf(const Path& file)
{
    const std::optional<ShardName> name = parseShardName(file);
    return name && name->before.ends_with('-') ? Path(name->before.substr(0, name->before.size() - 1)) : file;
}

Source v1Source(const Path& file, const std::vector<Path>& neighbours, Survey& survey)
{
    const Path prefix = v1PrefixOf(file);
    std::vector<Path> shards = v1ShardsOf(prefix, neighbours, survey);
    if (prefix == file || shards.empty())
        shards = {file};
    Source source = simpleSource(Source::Kind::Tensors, file,
                                 [shards](const Path&, Survey& later) { return openV1Checkpoint(shards, later); });
    source.name = displayName(prefix);
    return source;
}

std::optional<Source> recogniseSavedModel(const Path& folder, Survey& survey)
{
    if (!survey.isFile(folder / "saved_model.pb") && !survey.isFile(folder / "saved_model.pbtxt"))
        return std::nullopt;
    return simpleSource(Source::Kind::Tensors, folder, openSavedModel);
}

Source bundleSource(const Path& prefix)
{
    return simpleSource(Source::Kind::Tensors, prefix,
                        [](const Path& path, Survey& survey) { return openBundle(path, survey); });
}

/// Takes the files of saves out of `files`. The saves are by their prefixes.
std::map<Path, Source> takeSaves(std::vector<Path>& files, Survey& survey)
{
    std::map<Path, Source> saves;
    std::vector<Path> others;
    for (const Path& file : files) {
        const std::optional<Path> prefix = bundlePrefixOf(file);
        if (prefix && (saves.contains(*prefix) || isBundle(*prefix, files, survey)))
            saves.try_emplace(*prefix, bundleSource(*prefix));
        else if (file.native().find(".tempstate") != std::string::npos)
            continue;
        else if (prefix || !isTableFile(file, survey))
            others.push_back(file);
        else if (!saves.contains(v1PrefixOf(file)))
            saves.emplace(v1PrefixOf(file), v1Source(file, files, survey));
    }
    // One that is named like the V1 saves around it is a ruined one.
    std::set<std::string> v1Patterns;
    for (const auto& [prefix, save] : saves) {
        if (survey.isFile(save.paths.front()))
            v1Patterns.insert(namePattern(save.paths.front()));
    }
    std::erase_if(others, [&](const Path& file) {
        if (!v1Patterns.contains(namePattern(file)))
            return false;
        saves.try_emplace(v1PrefixOf(file), v1Source(file, files, survey));
        return true;
    });
    files = std::move(others);
    return saves;
}

/// A save that was interrupted has data and no index yet. It must not pass for the newest, unless the state file says
/// that it was finished.
void leaveOutUnfinished(std::map<Path, Source>& saves, StateFile& state, Survey& survey)
{
    const auto isFinished = [&](const auto& entry) {
        const auto& [prefix, save] = entry;
        return survey.mayExist(save.paths.front()) || survey.mayExist(withSuffix(prefix, ".index")) ||
               std::ranges::count(state.saves, save.name) > 0;
    };
    if (std::ranges::none_of(saves, isFinished))
        return;
    for (const auto& entry : saves) {
        if (!isFinished(entry))
            state.warnings.push_back(fmt::format(
                "{} has data but no index, as when saving is interrupted. It is left out.", entry.first.string()));
    }
    std::erase_if(saves, std::not_fn(isFinished));
}

std::string withoutDigits(std::string name)
{
    RE2::GlobalReplace(&name, R"([-\d.]+)", "");
    return name;
}

/// Saves of one series, oldest first. They open as the one that the state file calls newest, else as the last.
Source runOf(const Path& folder, std::vector<Source> saves, const StateFile& state)
{
    const std::vector<std::string>& listed = state.saves;
    std::ranges::sort(saves, naturalLess, &Source::name);
    const auto rank = [&](const Source& save) { return std::ranges::find(listed, save.name) - listed.begin(); };
    if (std::ranges::all_of(saves, [&](const Source& save) { return rank(save) < std::ssize(listed); }))
        std::ranges::stable_sort(saves, {}, rank);
    const auto named = listed.empty() ? saves.end() : std::ranges::find(saves, listed.back(), &Source::name);
    const Source newest = named == saves.end() ? saves.back() : *named;
    std::vector<std::string> warnings = state.warnings;
    if (!listed.empty() && named == saves.end())
        warnings.push_back(fmt::format("{} calls {} the newest, which is not here. This opens as {}.",
                                       (folder / stateFileName).string(), listed.back(), newest.name));
    return {.kind = Source::Kind::Run,
            .name = displayName(folder),
            .paths = {folder},
            .opener = newest.opener,
            .warnings = std::move(warnings),
            .children = std::move(saves),
            .newest = newest.name};
}

} // namespace

bool isCheckpointPrefix(const Path& path, Survey& survey)
{
    const std::vector<Path> neighbours = survey.filesIn(folderOf(path));
    return survey.mayExist(withSuffix(path, ".index")) || isBundle(path, neighbours, survey) ||
           !v1ShardsOf(path, neighbours, survey).empty();
}

std::optional<Source> recogniseCheckpoint(const Path& path, Survey& survey)
{
    if (survey.isFolder(path))
        return recogniseSavedModel(path, survey);
    if (path.filename() == "saved_model.pb" || path.filename() == "saved_model.pbtxt")
        return recogniseSavedModel(folderOf(path), survey);

    const auto neighbours = [&] { return survey.filesIn(folderOf(path)); };
    const std::optional<Path> prefix = survey.mayExist(path) ? bundlePrefixOf(path) : path;
    if (prefix &&
        (isBundle(*prefix, neighbours(), survey) || (*prefix == path && survey.mayExist(withSuffix(path, ".index")))))
        return bundleSource(*prefix);
    if (const Path table = prefix.value_or(path); isTableFile(table, survey))
        return v1Source(table, neighbours(), survey);
    if (prefix) {
        const std::vector<Path> shards = v1ShardsOf(*prefix, neighbours(), survey);
        return shards.empty() ? std::nullopt : std::optional(v1Source(shards.front(), shards, survey));
    }
    if (path.filename() != stateFileName)
        return std::nullopt;
    std::vector<Path> files = neighbours();
    const std::vector<Source> runs = checkpointsAmong(folderOf(path), files, survey);
    return runs.size() == 1 ? std::optional(runs.front()) : std::nullopt;
}

std::vector<Source> checkpointsAmong(const Path& folder, std::vector<Path>& files, Survey& survey)
{
    std::map<Path, Source> saves = takeSaves(files, survey);
    if (saves.empty())
        return {};
    StateFile state = StateFile::read(folder, survey);
    leaveOutUnfinished(saves, state, survey);

    const std::vector<std::string>& listed = state.saves;
    std::map<std::string, std::vector<Source>> series;
    for (auto& [prefix, save] : saves)
        series[withoutDigits(save.name)].push_back(std::move(save));
    const bool hasNewest = !listed.empty() && series.contains(withoutDigits(listed.back()));

    std::vector<Source> found;
    for (auto& [name, members] : series) {
        if (series.size() == 1 || (hasNewest ? name == withoutDigits(listed.back()) : members.size() > 1))
            found.insert(found.begin(), runOf(folder, std::move(members), state));
        else
            std::ranges::move(members, std::back_inserter(found));
    }
    return found;
}

} // namespace tensorscope
