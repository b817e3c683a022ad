#pragma once

#include <filesystem>
#include <vector>

namespace tensorscope {

/// Where something is. Only its words are ever looked at; what is there is for a Store to say.
using Path = std::filesystem::path;

/// Orders names as people do: "ckpt-9" before "ckpt-27".
bool naturalLess(std::string_view left, std::string_view right);
void sortNaturally(std::vector<Path>& paths);

/// `path` with `suffix` added to its last component.
Path withSuffix(Path path, std::string_view suffix);
/// The folder that holds `path`; never empty.
Path folderOf(const Path& path);
/// From the root, without ".", ".." or a last slash. Links stay as they are, unless a ".." leads out of one.
Path fullPath(const Path& path);
/// For each path, as many of its last components as tell it from the others, and at least `least`.
std::vector<std::string> distinctEnds(const std::vector<Path>& paths, std::size_t least = 1);
/// The real name of a file or folder, also where the path ends in "." or "/".
std::string displayName(const Path& path);

} // namespace tensorscope
