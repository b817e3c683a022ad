#include "model/io/path.h"

#include "model/io/store.h"

#include <algorithm>
#include <map>
#include <set>

namespace tensorscope {
namespace {

bool isDigit(char character)
{
    return character >= '0' && character <= '9';
}

/// Takes a run of digits off the front of `text` and returns it without leading zeros.
std::string_view takeDigits(std::string_view& text)
{
    std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

} // namespace

bool naturalLess(std::string_view left, std::string_view right)
{
    std::string_view a = left;
    std::string_view b = right;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view first = takeDigits(a);
            const std::string_view second = takeDigits(b);
            if (first != second)
                return std::pair(first.size(), first) < std::pair(second.size(), second);
        } else if (a[0] != b[0]) {
            return static_cast<unsigned char>(a[0]) < static_cast<unsigned char>(b[0]);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.size() == b.size() ? left < right : a.empty();
}

void sortNaturally(std::vector<Path>& paths)
{
    std::ranges::sort(paths, naturalLess, &Path::native);
}

Path withSuffix(Path path, std::string_view suffix)
{
    return path += suffix;
}

Path folderOf(const Path& path)
{
    return path.has_parent_path() ? path.parent_path() : Path(".");
}

Path fullPath(const Path& path)
{
    if (path.empty() || path.native().find("://") != std::string::npos)
        return path;
    Path full;
    for (const Path& step : std::filesystem::absolute(path)) {
        if (step == "..")
            full = storeOf(full).realPath(full).parent_path();
        else if (step != "." && !step.empty())
            full /= step;
    }
    return full;
}

std::string displayName(const Path& path)
{
    return fullPath(path).filename().string();
}

std::vector<std::string> distinctEnds(const std::vector<Path>& paths, std::size_t least)
{
    const auto endOf = [](const Path& path, std::size_t count) {
        const Path relative = path.relative_path();
        Path end;
        for (auto step = relative.end(); step != relative.begin() && count > 0; --count)
            end = end.empty() ? *--step : *--step / end;
        return end.native();
    };
    std::vector<std::string> ends(paths.size());
    for (std::size_t count = least; std::ranges::count(ends, "") > 0; ++count) {
        std::map<std::string, std::set<Path>> owners;
        for (const Path& path : paths)
            owners[endOf(path, count)].insert(path);
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const std::string end = endOf(paths[i], count);
            if (ends[i].empty() && end == endOf(paths[i], count + 1))
                ends[i] = end.empty() ? "/" : end;
            else if (ends[i].empty() && owners[end].size() == 1)
                ends[i] = end;
        }
    }
    return ends;
}

} // namespace tensorscope
