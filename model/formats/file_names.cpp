#include "model/formats/file_names.h"

#include <re2/re2.h>

namespace tensorscope {

bool hasRecordName(const Path& path)
{
    static const RE2 pattern(R"((?i)\.(tfrec|tfr\b|(array_?)?records?\b)|-\d+-of-\d+(\.gz|\.gzip|\.zlib|\.snappy)?$)",
                             RE2::Latin1);
    return RE2::PartialMatch(path.filename().native(), pattern) && !isCompanionFile(path);
}

bool isCompanionFile(const Path& path)
{
    static const RE2 pattern(
        R"((?i)^\.|^_[a-z_]*(\d*|[-\w]{20,})$|^(readme|license|checkpoint$)|\.tempstate\d+$|)"
        R"(\.(crc|md5|sha\d*|jsonl?|txt|md|pbtxt|pb|meta|ya?ml|[ct]sv|log|py|sh|lock|lockfile|png|jpg|html|dvc|tsview)$)",
        RE2::Latin1);
    return RE2::PartialMatch(path.filename().native(), pattern) || isSideFile(path);
}

bool isSideFile(const Path& path)
{
    static const RE2 pattern(
        R"((?i)\.(spec|idx|index|tfindex|schema|stats|metadata|aria2)$|\.tfrecords?_?(index|idx)$|:Zone\.Identifier$)",
        RE2::Latin1);
    return RE2::PartialMatch(path.filename().native(), pattern);
}

Path originalOfCopy(const Path& path)
{
    static const RE2 pattern(R"((?s)(.+?)(?:~|_?\.gstmp|\.(?:bak|orig|old|tmp|part|partial|crdownload|incomplete)))",
                             RE2::Latin1);
    std::string original;
    return RE2::FullMatch(path.native(), pattern, &original) ? original : "";
}

std::string namePattern(const Path& path)
{
    static const RE2 number(R"([0-9a-f]{8,}(-[0-9a-f]{4,})*|\d+)", RE2::Latin1);
    std::string name = path.filename();
    RE2::GlobalReplace(&name, number, "#");
    return name;
}

std::optional<Path> pathWithin(const Path& folder, std::string_view name)
{
    const Path plain = Path(name).lexically_normal();
    if (plain.empty() || plain.is_absolute() || *plain.begin() == ".." || name.find('\0') != std::string_view::npos)
        return std::nullopt;
    return folder / plain;
}

} // namespace tensorscope
