#include "model/formats/recognise.h"

#include "model/data/text.h"
#include "model/formats/checkpoint/checkpoint_source.h"
#include "model/formats/events/event_log.h"
#include "model/formats/file_names.h"
#include "model/formats/folder_walk.h"
#include "model/formats/foreign_files.h"
#include "model/formats/recognisers.h"
#include "model/formats/series.h"
#include "model/formats/tfrecord/record_source.h"
#include "model/formats/tfrecord/shard_names.h"

namespace tensorscope {
namespace {

Source recogniseOne(const Path& path, Survey& survey)
{
    if (survey.isFolder(path))
        return recogniseFolder(path, survey);
    if (std::optional<Source> source = recogniseWhole(path, survey))
        return std::move(*source);
    return unknownFileSource(survey.open(path).path());
}

/// The paths that one argument stands for.
std::vector<Path> expand(const std::string& argument, Survey& survey)
{
    if (survey.mayExist(argument) || isCheckpointPrefix(argument, survey))
        return {argument};
    if (const std::optional<std::string> explanation = explainAddress(argument))
        throw Error(about(argument), "{}", *explanation);
    std::vector<Path> paths = expandShardCount(argument, survey);
    if (paths.empty())
        paths = survey.match(argument);
    if (!paths.empty())
        return paths;

    std::vector<std::string> neighbours;
    for (const Path& file : survey.filesIn(folderOf(argument)))
        neighbours.push_back(file.filename());
    throw Error(about(argument), "no such file, folder or checkpoint.{}",
                suggestNearest(Path(argument).filename().native(), neighbours));
}

Source recogniseSeveral(const std::vector<Path>& paths, const std::vector<Path>& arguments, Survey& survey)
{
    std::vector<Source> things;
    std::vector<Path> files;
    for (const Path& path : paths) {
        if (survey.mayExist(path) && !survey.isFolder(path))
            files.push_back(path);
        else
            things.emplace_back(recogniseOne(path, survey)).isInSubfolder = survey.isFolder(path);
    }
    const Path folder = folderOf(paths.front());
    std::ranges::move(recogniseAmong(folder, files, survey), std::back_inserter(things));
    for (const Path& file : files) {
        if (!isCompanionFile(file))
            things.push_back(recogniseOne(file, survey));
    }
    if (things.empty())
        return unknownFileSource(survey.open(paths.front()).path());
    if (std::ranges::all_of(things, isPoolable)) {
        Source pooled = recordSource(displayName(folder), arguments, filesOf(things), survey);
        for (const Source& thing : things)
            std::ranges::copy(thing.warnings, std::back_inserter(pooled.warnings));
        return pooled;
    }
    if (std::ranges::all_of(things, [](const Source& thing) { return thing.kind == Source::Kind::Log; }))
        return eventSource(arguments, filesOf(things));
    gatherSeries(folder, things);
    if (things.size() == 1 && things.front().kind == Source::Kind::Run && things.front().children.front().mayBeSave)
        things.front().paths = arguments;
    if (things.size() == 1)
        return things.front();
    return {.name = displayName(folder), .paths = arguments, .children = things};
}

} // namespace

Source recognise(const std::vector<std::string>& arguments, const Progress& progress)
{
    Survey survey(progress);
    std::vector<Path> paths;
    for (const std::string& argument : arguments)
        std::ranges::move(expand(argument, survey), std::back_inserter(paths));
    const bool isPattern = paths.front() != arguments.front();
    const bool isOne = paths.size() == 1 && !(isPattern && parseShardName(paths.front()));
    Source source = isOne ? recogniseOne(paths.front(), survey)
                          : recogniseSeveral(paths, {arguments.begin(), arguments.end()}, survey);
    source.listings = std::make_shared<const Listings>(survey.listings());
    return source;
}

} // namespace tensorscope
