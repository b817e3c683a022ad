#include "model/formats/tfrecord/shard_names.h"

#include "model/data/text.h"
#include "model/io/folder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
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

std::vector<Path> expandShardCount(const std::string& argument)
{
    std::string stem;
    std::uint64_t total = 0;
    std::string suffix;
    static const RE2 pattern(R"((?s)(.*)@(\d+)([^/]*))", RE2::Latin1);
    if (!RE2::FullMatch(argument, pattern, &stem, &total, &suffix) || !isFolder(folderOf(stem)))
        return {};
    const std::string before = Path(stem + "-").filename();
    std::vector<Path> files = listFolder(folderOf(stem)).files;
    std::erase_if(files, [&](const Path& file) {
        const std::optional<ShardName> name = parseShardName(file.filename());
        return !name || name->before != before || name->total != total || !name->after.ends_with(suffix) ||
               file.extension() == ".crc";
    });
    return files;
}

std::vector<Problem> missingShards(const std::vector<Path>& files)
{
    constexpr std::size_t namedAtMost = 100;
    std::map<std::pair<std::string, std::string>, std::pair<ShardName, std::set<std::uint64_t>>> families;
    for (const Path& file : files) {
        if (const std::optional<ShardName> name = parseShardName(file))
            families.try_emplace({name->before, name->after}, *name, std::set<std::uint64_t>())
                .first->second.second.insert(name->index);
    }
    std::vector<Problem> problems;
    for (const auto& [key, family] : families) {
        const auto& [name, present] = family;
        const std::uint64_t first = mayExist(name.withIndex(name.total)) && !mayExist(name.withIndex(0)) ? 1 : 0;
        std::size_t named = 0;
        for (std::uint64_t index = first; index < first + name.total; ++index) {
            if (present.contains(index) || mayExist(name.withIndex(index)))
                continue;
            const bool isLast = ++named == namedAtMost;
            problems.push_back(
                {.file = name.withIndex(index),
                 .message = fmt::format("this shard is missing{}. Copy it again from where the others came from.",
                                        isLast ? ", and later ones were not looked for" : "")});
            if (isLast)
                break;
        }
    }
    return problems;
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
