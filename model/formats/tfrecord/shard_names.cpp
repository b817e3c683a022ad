#include "model/formats/tfrecord/shard_names.h"

#include "model/data/text.h"
#include "model/formats/file_names.h"
#include "model/io/path.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <map>
#include <set>

namespace tensorscope {

Path ShardName::withIndex(std::uint64_t other) const
{
    return fmt::format("{}{:0{}}{}", before, other, digits, after);
}

std::optional<ShardName> parseShardName(const Path& path)
{
    static const RE2 pattern(R"((?s)(.*[^0-9]|)(\d{1,9})(-of-(\d{1,9})(?:[^0-9/][^/]*)?))", RE2::Latin1);
    ShardName name;
    std::string index;
    if (!RE2::FullMatch(path.native(), pattern, &name.before, &index, &name.after, &name.total))
        return std::nullopt;
    name.index = std::stoull(index);
    name.digits = index.starts_with('0') ? index.size()
                                         : std::min(index.size(), name.after.find_first_not_of("0123456789", 4) - 4);
    return name;
}

std::vector<Path> expandShardCount(const std::string& argument, Survey& survey)
{
    std::string stem;
    std::uint64_t total = 0;
    std::string suffix;
    static const RE2 pattern(R"((?s)(.*)@(\d+)([^/]*))", RE2::Latin1);
    if (!RE2::FullMatch(argument, pattern, &stem, &total, &suffix) || !survey.isFolder(folderOf(stem)))
        return {};
    const std::string before = Path(stem + "-").filename();
    std::vector<Path> files = survey.list(folderOf(stem)).files;
    std::erase_if(files, [&](const Path& file) {
        const std::optional<ShardName> name = parseShardName(file.filename());
        return !name || name->before != before || name->total != total || !name->after.ends_with(suffix);
    });
    // Each shard may have an index or a checksum beside it, unless such a suffix is the shards' own.
    if (!std::ranges::all_of(files, isCompanionFile))
        std::erase_if(files, isCompanionFile);
    return files;
}

std::vector<Problem> missingShards(const std::vector<Path>& files, Survey& survey)
{
    std::map<std::pair<std::string, std::string>, ShardName> families;
    for (const Path& file : files) {
        if (const std::optional<ShardName> name = parseShardName(file))
            families.try_emplace({name->before, name->after}, *name);
    }
    std::vector<Problem> problems;
    for (const auto& [key, family] : families) {
        // A shard that the user has left out is not missing.
        std::set<std::uint64_t> present = {family.index};
        for (const Path& file : survey.filesIn(folderOf(family.withIndex(0)))) {
            const std::optional<ShardName> name = parseShardName(file.filename());
            if (name && file.filename() == family.withIndex(name->index).filename() && name->index <= family.total)
                present.insert(name->index);
        }
        const std::uint64_t first = present.contains(family.total) && !present.contains(0) ? 1 : 0;
        std::erase_if(present, [&](std::uint64_t index) { return index >= first + family.total; });
        std::vector<Path> missing;
        for (std::uint64_t index = first; index < first + family.total && missing.size() < namedMissingShards;
             ++index) {
            if (!present.contains(index))
                missing.push_back(family.withIndex(index));
        }
        if (!missing.empty())
            problems.push_back(missingShardsProblem(missing, present.size(), family.total));
    }
    return problems;
}

Problem missingShardsProblem(std::span<const Path> missing, std::uint64_t present, std::uint64_t total)
{
    if (total - present == 1)
        return {.file = missing.front(),
                .message = "this shard is missing. Copy it again from where the others came from."};
    missing = missing.first(std::min(missing.size(), namedMissingShards));
    std::vector<std::string> others;
    for (const Path& path : missing.subspan(1))
        others.push_back(path.filename());
    const std::uint64_t unnamed = total - present - missing.size();
    return {.file = missing.front(),
            .message = fmt::format(
                "{} of {} shards {} here. This one is missing, with {}{}. Copy them from where the data came from.",
                grouped(present), grouped(total), present == 1 ? "is" : "are", fmt::join(others, ", "),
                unnamed > 0 ? fmt::format(" and {} more", grouped(unnamed)) : "")};
}

std::string splitNamedBy(std::string_view name)
{
    static const std::set<std::string> splits = {"train", "training", "validation", "valid",  "val",
                                                 "dev",   "eval",     "test",       "testing"};
    std::string letters = absl::AsciiStrToLower(std::string(name));
    std::ranges::replace_if(letters, [](char c) { return !absl::ascii_isalpha(c); }, ' ');
    std::string last;
    for (const absl::string_view word : absl::StrSplit(letters, ' ')) {
        if (splits.contains(std::string(word)))
            last = std::string(word);
    }
    return last;
}

std::string commonSplitName(const std::string& split)
{
    if (split == "val" || split == "valid")
        return "validation";
    return split == "training" ? "train" : split == "testing" ? "test" : split;
}

} // namespace tensorscope
