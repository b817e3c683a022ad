#include "model/io/folder.h"

#include "model/io/error.h"

#include <glob.h>

#include <algorithm>
#include <memory>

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

void sortNaturally(std::vector<Path>& paths)
{
    std::ranges::sort(paths, naturalLess, &Path::native);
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

bool isFile(const Path& path)
{
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

bool isFolder(const Path& path)
{
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

bool mayExist(const Path& path)
{
    std::error_code ignored;
    return std::filesystem::status(path, ignored).type() != std::filesystem::file_type::not_found;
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
    return std::filesystem::absolute(path).lexically_normal();
}

std::string displayName(const Path& path)
{
    const Path normal = fullPath(path);
    return (normal.has_filename() ? normal : normal.parent_path()).filename().string();
}

Listing listFolder(const Path& folder)
{
    Listing listing;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename().native().starts_with('.'))
            continue;
        std::error_code brokenLink;
        if (entry->is_directory(brokenLink))
            listing.folders.push_back(entry->path());
        else if (entry->is_regular_file(brokenLink))
            listing.files.push_back(entry->path());
    }
    if (error == std::errc::permission_denied)
        throw Error("{}: no permission to read this folder. Ask its owner for access.", folder.string());
    if (error)
        throw Error("{}: cannot be listed: {}.", folder.string(), error.message());
    sortNaturally(listing.files);
    sortNaturally(listing.folders);
    return listing;
}

std::vector<Path> expandGlob(const std::string& pattern)
{
    glob_t matches = {};
    const std::unique_ptr<glob_t, decltype(&::globfree)> release(&matches, &::globfree);
    if (::glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches) != 0)
        return {};
    std::vector<Path> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    sortNaturally(paths);
    return paths;
}

} // namespace tensorscope
