#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// Asks every format in turn.
std::optional<Source> recogniseWhole(const Path& path, Survey& survey);
/// Takes from `files` those that some format accounts for.
std::vector<Source> recogniseAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

/// Whether its files may be joined with those of other such sources into one data set.
bool isPoolable(const Source& source);
std::vector<Path> filesOf(const std::vector<Source>& sources);

} // namespace tensorscope
