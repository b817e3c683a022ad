#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// A snapshot's folder, or any of its metadata or data files.
std::optional<Source> recogniseSnapshot(const Path& path, Survey& survey);

} // namespace tensorscope
