#pragma once

#include "model/view/view.h"

namespace tensorscope {

inline constexpr std::string_view viewSuffix = ".tsview";

bool isViewFile(const Path& path);

/// As it is stored. Paths at or below `folder` are made relative to it, and all others are given in full.
std::string viewText(const View& view, const std::optional<Path>& folder);
/// The same for a file of this name.
std::string viewTextFor(const View& view, const Path& file);

/// Throws Error that names the file, and the key if one is at fault.
View readView(const Path& file, const Progress& progress);

} // namespace tensorscope
