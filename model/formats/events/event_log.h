#pragma once

#include "model/formats/source.h"

namespace tensorscope {

std::optional<Source> recogniseEventFile(const Path& path, Survey& survey);
std::vector<Source> eventFilesAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

/// Event files as one data set, in which each folder is a run. `paths` is what the user gave.
Source eventSource(const std::vector<Path>& paths, const std::vector<Path>& files);

} // namespace tensorscope
