#include "model/formats/series.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

/// A number counts time only at the start of a name, or after a word that says so: not in "resnet50" or "fold_2".
std::optional<std::int64_t> numberOfSave(const std::string& name)
{
    static const RE2 ofStep(R"((?i)(?:^|[^a-z])(?:step|steps|iter|iteration|it|gs)[-_=.]?(\d{1,18})(?:$|[^a-z0-9]))",
                            RE2::Latin1);
    static const RE2 ofOther(
        R"((?i)(?:^|(?:^|[^a-z])(?:(?:epoch|ep|e|ckpt|checkpoint|cp|save|snapshot)[-_=.]?|(?:model|weights|net)[-_.])))"
        R"((\d{1,18})(?:$|[^a-z0-9]))",
        RE2::Latin1);
    static const RE2 beforeLoss(R"((?i)[-_.](\d{1,18})[-_](?:\d+\.\d|nan|inf))", RE2::Latin1);
    static const RE2 ofShard(R"(\d-of-\d|(model|weights)[-_.]\d+_\d+\.[a-z])", RE2::Latin1);
    std::int64_t number = 0;
    if (RE2::PartialMatch(name, ofShard))
        return std::nullopt;
    for (const RE2* pattern : {&ofStep, &ofOther, &beforeLoss}) {
        if (RE2::PartialMatch(name, *pattern, &number))
            return number;
    }
    return std::nullopt;
}

/// The same for all the saves of a run, whose names may also give a loss.
std::string seriesPattern(std::string name)
{
    static const RE2 number(R"((?i)\d+(\.\d+)?(e[-+]\d+)?|([-_=])(nan|inf)\b)", RE2::Latin1);
    static const RE2 sign("([-_=])-#");
    RE2::GlobalReplace(&name, number, R"(\3#)");
    RE2::GlobalReplace(&name, sign, R"(\1#)");
    return name;
}

/// A save that is a folder opens as the model in it, under the folder's name.
std::optional<Source> asSave(const Source& thing)
{
    const Source* model = &thing;
    while (model && model->kind == Source::Kind::Folder)
        model = evidentChoice(*model);
    if (!model || !model->mayBeSave || model->standing == Source::Standing::Companion)
        return std::nullopt;
    Source save = *model;
    save.name = thing.name;
    save.number = numberOfSave(thing.name);
    return save.number ? std::optional(save) : std::nullopt;
}

/// A folder that is named like the saves around it, and in which nothing says what the model is.
Source saveWithoutModel(const Source& folder)
{
    Source save =
        simpleSource(Source::Kind::Tensors, folder.paths.front(), [](const Path& own, Survey&) -> TensorSetPtr {
            throw Error(
                about(own),
                "is named like the saves beside it, but holds no one model. Its saving may have been interrupted.");
        });
    save.number = numberOfSave(save.name);
    return save;
}

/// A run is known by its folder, so there is room for one: the longest series, if that is clear. Oldest first.
std::vector<Source> longestSeries(const std::vector<Source>& things)
{
    std::map<std::string, std::vector<Source>> series;
    for (const Source& thing : things) {
        if (std::optional<Source> save = asSave(thing))
            series[seriesPattern(thing.name)].push_back(std::move(*save));
    }
    const auto sizeOf = [](const auto& entry) { return entry.second.size(); };
    const auto longest = std::ranges::max_element(series, {}, sizeOf);
    if (longest == series.end() || std::ranges::count(series, sizeOf(*longest), sizeOf) > 1)
        return {};
    std::vector<Source> saves = std::move(longest->second);
    for (const Source& thing : things) {
        if (thing.kind == Source::Kind::Folder && seriesPattern(thing.name) == longest->first && !asSave(thing))
            saves.push_back(saveWithoutModel(thing));
    }
    std::ranges::sort(saves, naturalLess, &Source::name);
    std::ranges::stable_sort(saves, {}, &Source::number);
    return saves.front().number == saves.back().number ? std::vector<Source>() : saves;
}

} // namespace

Source::Standing standingOf(const Source& source)
{
    if (source.kind != Source::Kind::Folder)
        return source.standing;
    auto highest = Source::Standing::Companion;
    for (const Source& child : source.children)
        highest = child.kind == Source::Kind::Log ? highest : std::max(highest, standingOf(child));
    return highest;
}

void gatherSeries(const Path& folder, std::vector<Source>& things)
{
    const auto isOwnRun = [](const Source& thing) { return thing.kind == Source::Kind::Run && !thing.isInSubfolder; };
    std::vector<Source> saves = longestSeries(things);
    if (saves.empty() || std::ranges::any_of(things, isOwnRun))
        return;
    std::erase_if(things,
                  [&saves](const Source& thing) { return std::ranges::count(saves, thing.name, &Source::name) > 0; });

    // The run outranks single models beside it, but for the finished one that Hugging Face leaves beside its saves.
    const Path modelName = saves.front().paths.front().filename();
    auto standing = saves.front().standing;
    for (Source& other : things) {
        if (other.kind == Source::Kind::Log || other.isInSubfolder)
            continue;
        if (other.standing == Source::Standing::Main || other.name == modelName)
            standing = Source::Standing::Companion;
        else
            other.standing = Source::Standing::Companion;
    }
    const Source newest = saves.back();
    things.insert(things.begin(), {.kind = Source::Kind::Run,
                                   .name = displayName(folder),
                                   .paths = {folder},
                                   .opener = newest.opener,
                                   .standing = standing,
                                   .children = std::move(saves),
                                   .newest = newest.name});
}

const Source* evidentChoice(const Source& folder)
{
    if (folder.children.size() == 1)
        return &folder.children.front();
    const Source::Standing highest = standingOf(folder);
    std::vector<const Source*> own;
    std::vector<const Source*> below;
    const Source* log = nullptr;
    for (const Source& child : folder.children) {
        if (child.kind == Source::Kind::Log)
            log = &child;
        else if (standingOf(child) == highest)
            (child.isInSubfolder ? below : own).push_back(&child);
    }
    const std::vector<const Source*>& nearest = own.empty() ? below : own;
    const bool isRun = nearest.size() == 1 && nearest.front()->kind == Source::Kind::Run;
    if (log && highest != Source::Standing::Main)
        return isRun ? nearest.front() : log;
    if (own.empty())
        return below.size() == 1 && !log ? below.front() : nullptr;
    return own.size() == 1 && (isRun || below.empty()) ? own.front() : nullptr;
}

} // namespace tensorscope
