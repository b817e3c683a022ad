#pragma once

#include "model/io/file.h"

#include <vector>

namespace tensorscope {

/// Orders names as people do: "ckpt-9" before "ckpt-27".
bool naturalLess(std::string_view left, std::string_view right);

/// These follow links, and are false where the path cannot be examined.
bool isFile(const Path& path);
bool isFolder(const Path& path);
/// True unless the system says that nothing is there, so that opening the path can name any other cause.
bool mayExist(const Path& path);

/// `path` with `suffix` added to its last component.
Path withSuffix(Path path, std::string_view suffix);
/// The folder that holds `path`; never empty.
Path folderOf(const Path& path);
/// From the root, without "." or "..". Links stay as they are.
Path fullPath(const Path& path);

/// The real name of a file or folder, also where the path ends in "." or "/".
std::string displayName(const Path& path);

struct Listing {
    std::vector<Path> files;
    std::vector<Path> folders;
};

/// What a folder holds, in natural order and without hidden entries. Throws Error if it cannot be read.
Listing listFolder(const Path& folder);

/// The paths that match a shell pattern, in natural order.
std::vector<Path> expandGlob(const std::string& pattern);

} // namespace tensorscope
