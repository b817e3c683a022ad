#include "model/data/text.h"
#include "model/formats/recognise.h"
#include "model/formats/tfrecord/shard_names.h"

#include "model/formats/series.h"
#include <fmt/ranges.h>

namespace tensorscope {
namespace {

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

Source withWarningsOf(const Source& parent, Source child)
{
    child.warnings.insert(child.warnings.begin(), parent.warnings.begin(), parent.warnings.end());
    child.unopenable = parent.unopenable;
    return child;
}

/// By its own name, and only failing that by another spelling of it.
const Source* findSplit(std::span<const Source> splits, const std::string& name)
{
    auto found = std::ranges::find(splits, name, &Source::split);
    if (found == splits.end())
        found = std::ranges::find(splits, commonSplitName(name),
                                  [](const Source& each) { return commonSplitName(each.split); });
    return found == splits.end() ? nullptr : &*found;
}

Source chooseSplit(const Source& source, const std::string& split)
{
    const bool hasSplits = source.kind == Source::Kind::Splits;
    if (split == "all" || (split.empty() && !hasSplits))
        return source;
    const std::span<const Source> splits = hasSplits ? std::span(source.children) : std::span(&source, 1);
    if (const Source* found = split.empty() ? nullptr : findSplit(splits, split))
        return hasSplits ? withWarningsOf(source, *found) : source;

    std::vector<std::string> present;
    std::vector<std::string> absent;
    for (const Source& each : splits) {
        if (!each.split.empty())
            (each.isAbsent ? absent : present).push_back(each.split);
    }
    if (split.empty() && present.size() == 1) {
        Source only = chooseSplit(source, present.front());
        only.warnings.push_back(fmt::format("Only the split {} is here. The metadata also lists {}.", present.front(),
                                            fmt::join(absent, ", ")));
        return only;
    }
    if (present.empty())
        throw Error(about(source.paths.front(), ErrorCode::NoSplits), "has no splits.");
    throw Error({ErrorCode::SplitNeeded, source.paths.front(), present}, "has the splits {}.",
                fmt::join(present, ", "));
}

/// The folder's own thing of that kind, or else the only one below it.
const Source* pickedChild(const Source& folder, const std::string& pick)
{
    std::vector<const Source*> below;
    for (const Source& child : folder.children) {
        if (child.pick == pick)
            return &child;
        if (child.kind != Source::Kind::Folder && pickWordFor(child.kind) == pick)
            below.push_back(&child);
    }
    return below.size() == 1 ? below.front() : nullptr;
}

} // namespace

Source chooseOne(const Source& source, const std::string& split, const std::string& pick)
{
    if (source.kind != Source::Kind::Folder) {
        if (!pick.empty() && pick != pickWordFor(source.kind))
            throw Error(about(source.paths.front()), "holds no {}.", pick);
        return chooseSplit(source, split);
    }
    if (!pick.empty()) {
        if (const Source* picked = pickedChild(source, pick))
            return withWarningsOf(source, chooseSplit(*picked, split));
        throw Error(about(source.paths.front()), "holds no {} of its own.", pick);
    }
    if (const Source* choice = evidentChoice(source))
        return withWarningsOf(source, chooseOne(*choice, split));
    std::vector<std::string> choices;
    for (const Source& child : source.children)
        choices.push_back(argumentsFor(child, source));
    std::vector<std::string> others;
    for (const Source& file : std::span(source.unopenable).first(std::min<std::size_t>(source.unopenable.size(), 5)))
        others.push_back(file.name);
    throw Error({ErrorCode::ChoiceNeeded, source.paths.front(), choices}, "holds several things{}.",
                others.empty()
                    ? ""
                    : fmt::format(", and others that Tensorscope does not open, such as {}", fmt::join(others, ", ")));
}

} // namespace tensorscope
