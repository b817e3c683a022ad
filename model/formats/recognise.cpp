#include "model/formats/recognise.h"

#include "model/data/text.h"
#include "model/formats/checkpoint/checkpoint_source.h"
#include "model/formats/data_service/journal.h"
#include "model/formats/events/event_log.h"
#include "model/formats/foreign_files.h"
#include "model/formats/numpy/numpy_files.h"
#include "model/formats/safetensors/safetensors.h"
#include "model/formats/snapshot/snapshot_source.h"
#include "model/formats/tfrecord/record_source.h"
#include "model/formats/tfrecord/shard_names.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

/// Plain records come last, since several other formats are made of them.
constexpr std::array recognisers = {
    Recogniser{recogniseSnapshot},
    Recogniser{recogniseJournal},
    Recogniser{recogniseCheckpoint, checkpointsAmong},
    Recogniser{recogniseSafetensors, safetensorsAmong},
    Recogniser{recogniseNumpy, numpyAmong},
    Recogniser{recogniseEventFile, eventFilesAmong},
    Recogniser{recogniseRecordFile, recordFilesAmong},
};

std::optional<Source> recogniseWhole(const Path& path)
{
    for (const Recogniser& recogniser : recognisers) {
        if (std::optional<Source> source = recogniser.whole(path))
            return source;
    }
    return std::nullopt;
}

bool isPoolable(const Source& source)
{
    return source.kind != Source::Kind::Log && !source.files.empty();
}

std::vector<Path> filesOf(const std::vector<Source>& sources)
{
    std::vector<Path> files;
    for (const Source& source : sources)
        files.insert(files.end(), source.files.begin(), source.files.end());
    return files;
}

/// TensorFlow writes a save into such a folder, and then moves its files out.
bool isUnfinishedSave(const Path& folder)
{
    static const RE2 pattern("_temp(_[0-9a-f]{32})?$", RE2::Latin1);
    return RE2::PartialMatch(folder.filename().native(), pattern);
}

class FolderWalk {
public:
    explicit FolderWalk(const Progress& progress) : m_progress(progress) {}

    /// Adds every event file at or below the folder to `eventFiles`.
    std::optional<Source> walk(const Path& folder, int depth, std::vector<Path>& eventFiles)
    {
        m_progress.throwIfCancelled();
        std::error_code ignored;
        if (!m_visited.insert(std::filesystem::canonical(folder, ignored)).second)
            return std::nullopt;
        if (std::optional<Source> whole = recogniseWhole(folder))
            return whole;

        Listing listing = listFolder(folder);
        std::vector<Source> things;
        std::vector<Path> ownEvents;
        for (const Recogniser& recogniser : recognisers) {
            for (Source& source : recogniser.among ? recogniser.among(folder, listing.files) : std::vector<Source>()) {
                if (source.kind == Source::Kind::Log)
                    ownEvents = source.files;
                else
                    things.push_back(std::move(source));
            }
        }
        std::vector<Source> below = walkBelow(listing.folders, depth, ownEvents);
        if (things.empty() && !below.empty() && std::ranges::all_of(below, isSplitFolder))
            things.push_back(recordSource(displayName(folder), {folder}, filesOf(std::exchange(below, {}))));

        eventFiles.insert(eventFiles.end(), ownEvents.begin(), ownEvents.end());
        const auto log = ownEvents.empty() ? nullptr : std::make_shared<Source>(eventSource({folder}, ownEvents));
        for (Source& thing : things)
            thing.log = thing.kind == Source::Kind::Run ? log : nullptr;
        std::ranges::move(below, std::back_inserter(things));
        if (log && depth == 0)
            things.push_back(*log);
        if (things.size() <= 1 && (things.empty() || depth == 0 || things.front().paths.front() == folder))
            return things.empty() ? std::nullopt : std::optional(std::move(things.front()));
        return Source{.name = displayName(folder), .paths = {folder}, .children = std::move(things)};
    }

private:
    static bool isSplitFolder(const Source& source)
    {
        return source.kind == Source::Kind::Records && isPoolable(source) && !splitNamedBy(source.name).empty();
    }

    std::vector<Source> walkBelow(const std::vector<Path>& folders, int depth, std::vector<Path>& eventFiles)
    {
        constexpr int deepest = 5;
        std::vector<Source> found;
        for (const Path& folder : folders) {
            if (depth == deepest || isUnfinishedSave(folder))
                continue;
            try {
                if (std::optional<Source> source = walk(folder, depth + 1, eventFiles))
                    found.push_back(std::move(*source));
            } catch (const Error&) {
                continue; // A folder further down that cannot be read does not keep the rest from opening.
            }
        }
        return found;
    }

    const Progress& m_progress;
    std::set<Path> m_visited;
};

Source recogniseFolder(const Path& folder, const Progress& progress)
{
    std::vector<Path> eventFiles;
    if (std::optional<Source> source = FolderWalk(progress).walk(folder, 0, eventFiles))
        return std::move(*source);
    for (const Path& file : listFolder(folder).files) {
        if (const std::optional<std::string> explanation = explainForeignFile(File(file)))
            throw Error("{}: holds nothing that Tensorscope opens. {}: {}", folder.string(), displayName(file),
                        *explanation);
    }
    throw Error("{}: holds no records, checkpoints, snapshots or event files. Try the folder that a run or a data set "
                "was written to.",
                folder.string());
}

Source recogniseOne(const Path& path, const Progress& progress)
{
    if (isFolder(path))
        return recogniseFolder(path, progress);
    if (std::optional<Source> source = recogniseWhole(path))
        return std::move(*source);
    return unknownFileSource(path);
}

/// The paths that one argument stands for.
std::vector<Path> expand(const std::string& argument)
{
    if (mayExist(argument) || isCheckpointPrefix(argument))
        return {argument};
    if (const std::optional<std::string> explanation = explainAddress(argument))
        throw Error("{}: {}", argument, *explanation);
    std::vector<Path> paths = expandShardCount(argument);
    if (paths.empty())
        paths = expandGlob(argument);
    if (!paths.empty())
        return paths;
    std::vector<std::string> neighbours;
    if (const Path folder = folderOf(argument); isFolder(folder)) {
        for (const Path& file : listFolder(folder).files)
            neighbours.push_back(file.filename());
    }
    throw Error("{}: no such file, folder or checkpoint.{}", argument,
                suggestNearest(Path(argument).filename().native(), neighbours));
}

Source recogniseSeveral(const std::vector<Path>& paths, const std::vector<Path>& arguments, const Progress& progress)
{
    std::vector<Source> things;
    std::vector<Path> files;
    for (const Path& path : paths) {
        if (isFile(path))
            files.push_back(path);
        else
            things.push_back(recogniseOne(path, progress));
    }
    const Path folder = folderOf(paths.front());
    for (const Recogniser& recogniser : recognisers) {
        if (recogniser.among && !files.empty())
            std::ranges::move(recogniser.among(folder, files), std::back_inserter(things));
    }
    for (const Path& file : files) {
        if (!isCompanionFile(file))
            things.push_back(recogniseOne(file, progress));
    }
    if (things.empty())
        return unknownFileSource(paths.front());
    if (std::ranges::all_of(things, isPoolable))
        return recordSource(displayName(folder), arguments, filesOf(things));
    if (std::ranges::all_of(things, [](const Source& thing) { return thing.kind == Source::Kind::Log; }))
        return eventSource(arguments, filesOf(things));
    return things.size() == 1 ? things.front()
                              : Source{.name = displayName(folder), .paths = arguments, .children = things};
}

/// What to type in a shell for one of the things in a folder.
std::string argumentsFor(const Source& child, const Source& folder)
{
    if (child.paths == folder.paths && child.kind == Source::Kind::Run)
        return argumentsFor(*std::ranges::find(child.children, child.newest, &Source::name), folder);
    if (child.paths != folder.paths || child.files.empty())
        return shellQuoted(child.paths.front().native());
    std::vector<std::string> words;
    std::string_view stem = child.files.front().native();
    for (const Path& file : child.files) {
        words.push_back(shellQuoted(file.native()));
        stem = {stem.begin(), std::ranges::mismatch(stem, file.native()).in1};
    }
    const auto wouldMatchToo = [&](const Source& other) {
        const auto matches = [stem](const Path& path) { return path.native().starts_with(stem); };
        const auto isNamedSo = [&](const Source& each) { return matches(each.paths.front()); };
        return &other != &child && (isNamedSo(other) || std::ranges::any_of(other.files, matches) ||
                                    std::ranges::any_of(other.children, isNamedSo));
    };
    const bool isPatternExact = !stem.ends_with('/') && std::ranges::none_of(folder.children, wouldMatchToo);
    return words.size() > 2 && isPatternExact ? shellQuoted(stem) + "*" : fmt::format("{}", fmt::join(words, " "));
}

const Source& chooseSplit(const Source& source, const std::string& split)
{
    if (split == "all" || (source.kind != Source::Kind::Splits && (split.empty() || split == source.split)))
        return source;
    std::vector<std::string> names;
    for (const Source& child :
         source.kind == Source::Kind::Splits ? std::span(source.children) : std::span(&source, 1)) {
        if (child.split == split || (!split.empty() && commonSplitName(child.split) == commonSplitName(split)))
            return child;
        if (!child.split.empty())
            names.push_back(child.split);
    }
    const std::string path = source.paths.front().string();
    if (names.empty())
        throw Error("{}: has no splits. Leave out --split.", path);
    throw Error("{}: has the splits {}. Choose one with --split NAME, or pool them with --split all.", path,
                fmt::join(names, ", "));
}

} // namespace

Source recognise(const std::vector<std::string>& arguments, const Progress& progress)
{
    std::vector<Path> paths;
    for (const std::string& argument : arguments)
        std::ranges::move(expand(argument), std::back_inserter(paths));
    const bool isPattern = paths.front() != arguments.front();
    if (paths.size() == 1 && !(isPattern && parseShardName(paths.front())))
        return recogniseOne(paths.front(), progress);
    return recogniseSeveral(paths, {arguments.begin(), arguments.end()}, progress);
}

const Source& chooseOne(const Source& source, const std::string& split)
{
    if (source.kind != Source::Kind::Folder)
        return chooseSplit(source, split);
    if (source.children.size() == 1)
        return chooseOne(source.children.front(), split);
    // What lies in the folder itself goes before what lies below it, and anything before its log.
    const auto isOwn = [&](const Source& child) {
        return child.kind != Source::Kind::Log &&
               (child.paths == source.paths || isFile(child.paths.front()) || !mayExist(child.paths.front()));
    };
    const auto isRun = [](const Source& child) { return child.kind == Source::Kind::Run; };
    if (std::ranges::count_if(source.children, isOwn) == 1) {
        const Source& own = *std::ranges::find_if(source.children, isOwn);
        if (isRun(own) || std::ranges::all_of(source.children, [&](const Source& child) {
                return &child == &own || child.kind == Source::Kind::Log;
            }))
            return chooseSplit(own, split);
    }
    std::string choices;
    for (const Source& child : source.children)
        choices += "\n  " + argumentsFor(child, source);
    throw ChoiceNeeded(
        fmt::format("{}: holds several things. Name one of them:", printable(source.paths.front().string())) + choices);
}

} // namespace tensorscope
