#pragma once

#include "model/io/file.h"

#include <vector>

namespace tensorscope {

/// A text file that a person may have saved, as UTF-8 with "\n" line ends and no byte-order mark. Throws
/// Error unless it is UTF-8, or UTF-16 with such a mark.
std::string readText(const File& file, const Progress& progress);

/// Without their ends.
std::vector<std::string> splitLines(const std::string& text);

} // namespace tensorscope
