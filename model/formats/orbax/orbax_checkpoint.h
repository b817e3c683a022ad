#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// The folder of an Orbax checkpoint or of one of its steps, of T5X's arrays, or of any Zarr array or group.
std::optional<Source> recogniseOrbax(const Path& path, Survey& survey);

} // namespace tensorscope
