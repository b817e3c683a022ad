#pragma once

#include "model/io/file.h"

#include <vector>

namespace tensorscope {

/// A text file that a person may have saved, as UTF-8 with "\n" line ends and no byte-order mark.
std::string readText(const Path& path);

/// The lines of readText(), without their ends.
std::vector<std::string> readLines(const Path& path);

} // namespace tensorscope
