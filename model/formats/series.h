#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// Replaces the things of a folder that are numbered as the saves of one run are, files or folders, by that run.
void gatherSeries(const Path& folder, std::vector<Source>& things);

/// That of a folder is the highest in it.
Source::Standing standingOf(const Source& source);

/// What a folder of several things opens as, or null if nothing says. See Source::Standing.
const Source* evidentChoice(const Source& folder);

} // namespace tensorscope
