#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// The format's name for a dtype, if it has one.
std::optional<std::string_view> safetensorsName(DType dtype);

/// One file, or the index.json of a sharded set.
std::optional<Source> recogniseSafetensors(const Path& path, Survey& survey);
std::vector<Source> safetensorsAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

} // namespace tensorscope
