#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// All that is in a folder and up to five levels below it, as one source or a tree of them. Throws Error if that is
/// nothing.
Source recogniseFolder(const Path& folder, Survey& survey);

} // namespace tensorscope
