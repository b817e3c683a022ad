#include "model/formats/folder_walk.h"

#include "model/formats/events/event_log.h"
#include "model/formats/file_names.h"
#include "model/formats/foreign_files.h"
#include "model/formats/recognisers.h"
#include "model/formats/tfrecord/record_source.h"
#include "model/formats/tfrecord/shard_names.h"

#include "model/formats/series.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// A save is written into such a folder, and moved once it is complete.
bool isUnfinishedSave(const Path& folder)
{
    static const RE2 pattern(R"(_temp(_[0-9a-f]{32})?$|\.orbax-checkpoint-tmp(-\d+)?$|^tmp-checkpoint-\d+$)",
                             RE2::Latin1);
    return RE2::PartialMatch(folder.filename().native(), pattern);
}

bool isSplitFolder(const Source& source)
{
    return source.kind == Source::Kind::Records && isPoolable(source) && !splitNamedBy(source.name).empty();
}

void setPick(Source& source, std::string_view word)
{
    source.pick = word;
    for (Source& child : source.children) {
        if (child.paths == source.paths)
            setPick(child, word);
    }
}

/// A folder that cannot be read, or a link to one that is not there.
struct Unreadable {
    Path path;
    Error error;

    Source asSource() const
    {
        return {.kind = Source::Kind::Records,
                .name = displayName(path),
                .paths = {path},
                .opener = [cause = error](const DecodeAs&, Survey&) -> DataSet { throw Error(cause); },
                .isInSubfolder = true,
                .files = {path}};
    }
};

/// What has been found in and below one folder.
struct Findings {
    std::vector<Source> things;
    std::vector<Path> eventFiles;
};

class FolderWalk {
public:
    explicit FolderWalk(Survey& survey) : m_survey(survey) {}

    std::optional<Source> walkFrom(const Path& folder)
    {
        Findings found = walk(folder, 0);
        if (!found.eventFiles.empty())
            found.things.push_back(eventSource({folder}, found.eventFiles));
        if (found.things.empty())
            return std::nullopt;
        Source source = found.things.size() == 1 ? found.things.front() : groupOf(folder, std::move(found.things));
        std::ranges::copy(m_warnings, std::back_inserter(source.warnings));
        source.unopenable = std::move(m_unopenable);
        if (source.kind == Source::Kind::Run && !source.log)
            source.log = logBeside(fullPath(source.paths.front()));
        return source;
    }

private:
    /// Only names say that two folders are parts of one run, rather than two runs.
    std::shared_ptr<const Source> logBeside(const Path& folder)
    {
        static const RE2 ofSaves("(?i)(ckpts?|checkpoints?|saves|weights|(tf|training)_(ckpts|checkpoints))");
        static const RE2 ofLogs("(?i)(logs?|logdir|tb|tb_logs|tensorboard|summaries|events)");
        if (!RE2::FullMatch(folder.filename().native(), ofSaves))
            return nullptr;
        try {
            for (const Path& sibling : m_survey.list(folder.parent_path()).folders) {
                if (!RE2::FullMatch(sibling.filename().native(), ofLogs))
                    continue;
                if (const std::vector<Path> files = walk(sibling, 1).eventFiles; !files.empty())
                    return std::make_shared<const Source>(eventSource({sibling}, files));
            }
        } catch (const Error&) {
            return nullptr; // Nobody asked for these folders.
        }
        return nullptr;
    }

    static Source groupOf(const Path& folder, std::vector<Source> things)
    {
        for (Source& thing : things) {
            if (thing.paths == std::vector{folder})
                setPick(thing, pickWordFor(thing.kind));
        }
        return {.name = displayName(folder), .paths = {folder}, .children = std::move(things)};
    }

    Findings walk(const Path& folder, int depth)
    {
        m_survey.progress().throwIfCancelled();
        if (!m_visited.insert(storeOf(folder).realPath(folder)).second)
            return {};
        std::vector<Path> files = m_survey.list(folder).files;
        if (std::optional<Source> whole = recogniseWhole(folder, m_survey))
            return {{std::move(*whole)}};

        Findings own;
        for (Source& source : recogniseAmong(folder, files, m_survey)) {
            if (source.kind == Source::Kind::Log)
                own.eventFiles = source.files;
            else
                own.things.push_back(std::move(source));
        }
        for (const Path& file : files) {
            if (looksUnopenable(file))
                m_unopenable.push_back(unknownFileSource(file));
        }
        Findings below = walkBelow(folder, files, depth);
        std::ranges::copy(below.eventFiles, std::back_inserter(own.eventFiles));
        poolSplitFolders(folder, own.things, below.things);
        std::ranges::move(below.things, std::back_inserter(own.things));
        gatherSeries(folder, own.things);
        if (!own.eventFiles.empty())
            giveRunsTheirLog(own.things, std::make_shared<const Source>(eventSource({folder}, own.eventFiles)));
        return own;
    }

    /// Folders such as train/ and test/ are one data set, if there is nothing else but a model here and there.
    void poolSplitFolders(const Path& folder, std::vector<Source>& own, std::vector<Source>& below)
    {
        const auto isMain = [](const Source& thing) { return standingOf(thing) == Source::Standing::Main; };
        std::vector<Source> splits;
        std::ranges::copy_if(below, std::back_inserter(splits), isMain);
        if (splits.empty() || std::ranges::any_of(own, isMain) || !std::ranges::all_of(splits, isSplitFolder))
            return;
        own.insert(own.begin(), recordSource(displayName(folder), {folder}, filesOf(splits), m_survey));
        std::erase_if(below, isMain);
    }

    /// The logs of a run lie among its checkpoints, or beside their folder. With several runs there, nothing says
    /// which is whose.
    static void giveRunsTheirLog(std::vector<Source>& things, const std::shared_ptr<const Source>& log)
    {
        const auto runs = std::ranges::count(things, Source::Kind::Run, &Source::kind);
        const bool hasGroups = std::ranges::count(things, Source::Kind::Folder, &Source::kind) > 0;
        for (Source& thing : things) {
            if (thing.kind == Source::Kind::Run && !thing.log && (!thing.isInSubfolder || (runs == 1 && !hasGroups)))
                thing.log = log;
        }
    }

    Findings walkBelow(const Path& parent, const std::vector<Path>& otherFiles, int depth)
    {
        constexpr int deepest = 5;
        Findings all;
        std::vector<Unreadable> unreadable = brokenLinksToFolders(parent, otherFiles);
        for (const Path& folder : m_survey.list(parent).folders) {
            if (folder.native().find(".orbax-checkpoint-tmp") != std::string::npos)
                m_warnings.push_back(
                    fmt::format("{} is a save that was not finished. It is left out.", folder.string()));
            if (depth == deepest || isUnfinishedSave(folder) || folder.filename() == "lost+found")
                continue;
            try {
                Findings found = walk(folder, depth + 1);
                std::ranges::copy(found.eventFiles, std::back_inserter(all.eventFiles));
                if (found.things.empty())
                    continue;
                const bool isTheFolder = found.things.size() == 1 && found.things.front().paths.front() == folder;
                all.things.push_back(isTheFolder ? std::move(found.things.front())
                                                 : groupOf(folder, std::move(found.things)));
                all.things.back().isInSubfolder = true;
            } catch (const Error& error) {
                unreadable.push_back({folder, error});
            }
        }
        // It is taken for whatever its siblings are, so that opening those names it.
        const bool areSiblingsLogs = all.things.empty() && !all.eventFiles.empty();
        const bool areSiblingsData = !all.things.empty();
        for (const Unreadable& folder : unreadable) {
            if (areSiblingsLogs)
                all.eventFiles.push_back(folder.path);
            else if (areSiblingsData)
                all.things.push_back(folder.asSource());
            else
                m_warnings.emplace_back(folder.error.what());
        }
        return all;
    }

    std::vector<Unreadable> brokenLinksToFolders(const Path& parent, const std::vector<Path>& files)
    {
        const std::vector<Path>& folders = m_survey.list(parent).folders;
        std::vector<Unreadable> links;
        for (const Path& path : files) {
            if (m_survey.entryAt(path).kind != Entry::Kind::Unreadable)
                continue;
            try {
                m_survey.open(path);
            } catch (const Error& error) {
                const bool isLikeAFolder =
                    !path.has_extension() || std::ranges::count(folders, namePattern(path), namePattern) > 0;
                const bool isAlias = RE2::PartialMatch(path.filename().native(), "^(latest|last|best|current)");
                if (isLikeAFolder && !isAlias)
                    links.push_back({path, error});
                else
                    m_warnings.emplace_back(error.what());
            }
        }
        return links;
    }

    Survey& m_survey;
    std::set<Path> m_visited;
    std::vector<std::string> m_warnings;
    std::vector<Source> m_unopenable;
};

} // namespace

Source recogniseFolder(const Path& folder, Survey& survey)
{
    if (std::optional<Source> source = FolderWalk(survey).walkFrom(folder))
        return std::move(*source);
    const Listing& listing = survey.list(folder);
    try {
        for (const Path& file : listing.files)
            refuseForeignFile(survey.open(file), survey.progress());
        for (const Path& subfolder : listing.folders)
            survey.list(subfolder);
    } catch (const Error& error) {
        throw Error(about(folder, error.fields().code), "holds nothing that Tensorscope opens. {}: {}",
                    displayName(error.fields().subject), error.reason());
    }
    throw Error(about(folder),
                "holds no records, checkpoints, models, snapshots or event files. Try the folder that a run or "
                "a data set was written to.");
}

} // namespace tensorscope
