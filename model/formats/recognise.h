#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// What the user's paths are: files, folders, prefixes, globs or name@N. Several record paths make one data set.
/// Throws Error, with the cause and what to try, if there is nothing to open.
Source recognise(const std::vector<std::string>& paths, const Progress& progress);

/// The one thing that a command should take from `source`, with the warnings of all that it lies in.
/// Throws Error that lists the choices if there is none.
Source chooseOne(const Source& source, const std::string& split, const std::string& pick = {});

} // namespace tensorscope
