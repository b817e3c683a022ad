#pragma once

#include "model/formats/source.h"

namespace tensorscope {

std::optional<Source> recogniseRecordFile(const Path& path, Survey& survey);
std::vector<Source> recordFilesAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

/// Record files as one data set, or as several if they belong to different splits. `paths` is what the user gave.
Source recordSource(const std::string& name, const std::vector<Path>& paths, const std::vector<Path>& files,
                    Survey& survey);

} // namespace tensorscope
