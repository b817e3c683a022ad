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
    static const RE2 ofShard(R"(\d-of-\d)");
    std::int64_t number = 0;
    if (RE2::PartialMatch(name, ofShard) ||
        !(RE2::PartialMatch(name, ofStep, &number) || RE2::PartialMatch(name, ofOther, &number)))
        return std::nullopt;
    return number;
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

Source::Standing standingOf(const Source& source)
{
    if (source.kind != Source::Kind::Folder)
        return source.standing;
    auto highest = Source::Standing::Companion;
    for (const Source& child : source.children)
        highest = child.kind == Source::Kind::Log ? highest : std::max(highest, standingOf(child));
    return highest;
}

} // namespace

void gatherSeries(const Path& folder, std::vector<Source>& things)
{
    std::map<std::string, std::vector<Source>> series;
    for (const Source& thing : things) {
        if (std::optional<Source> save = asSave(thing))
            series[seriesPattern(thing.name)].push_back(std::move(*save));
    }
    // A run is known by its folder, so there is room for one: the longest, if that is clear.
    std::vector<Source>* saves = nullptr;
    std::size_t longest = 1;
    for (auto& [pattern, members] : series) {
        if (members.size() >= longest)
            saves = members.size() > longest ? &members : nullptr;
        longest = std::max(longest, members.size());
    }
    if (!saves || std::ranges::count(things, Source::Kind::Run, &Source::kind) >
                      std::ranges::count_if(things, [](const Source& thing) {
                          return thing.kind == Source::Kind::Run && thing.isInSubfolder;
                      }))
        return;
    std::ranges::sort(*saves, naturalLess, &Source::name);
    std::ranges::stable_sort(*saves, {}, &Source::number);
    if (saves->front().number == saves->back().number)
        return;
    std::erase_if(things,
                  [saves](const Source& thing) { return std::ranges::count(*saves, thing.name, &Source::name) > 0; });
    // A finished model of the run's own kind, such as Hugging Face leaves beside its saves, stays what the folder opens
    // as.
    const bool hasMain = std::ranges::any_of(things, [](const Source& thing) {
        return thing.kind != Source::Kind::Log && !thing.isInSubfolder && thing.standing == Source::Standing::Main;
    });
    for (Source& other : things)
        other.standing = other.standing == Source::Standing::OtherModel ? Source::Standing::Companion : other.standing;
    const Source newest = saves->back();
    things.insert(things.begin(), {.kind = Source::Kind::Run,
                                   .name = displayName(folder),
                                   .paths = {folder},
                                   .opener = newest.opener,
                                   .standing = hasMain ? Source::Standing::OtherModel : newest.standing,
                                   .children = std::move(*saves),
                                   .newest = newest.name});
}

const Source* evidentChoice(const Source& folder)
{
    if (folder.children.size() == 1)
        return &folder.children.front();
    const Source::Standing highest = standingOf(folder);
    std::vector<const Source*> own;
    std::vector<const Source*> below;
    bool hasLog = false;
    for (const Source& child : folder.children) {
        if (child.kind == Source::Kind::Log)
            hasLog = true;
        else if (standingOf(child) == highest)
            (child.isInSubfolder ? below : own).push_back(&child);
    }
    if (own.empty())
        return below.size() == 1 && (!hasLog || highest != Source::Standing::Main) ? below.front() : nullptr;
    return own.size() == 1 && (own.front()->kind == Source::Kind::Run || below.empty()) ? own.front() : nullptr;
}

} // namespace tensorscope
