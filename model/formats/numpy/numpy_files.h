#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// A .npy file or a .npz archive of them. Nothing is ever unpickled.
std::optional<Source> recogniseNumpy(const Path& path, Survey& survey);
std::vector<Source> numpyAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

} // namespace tensorscope
