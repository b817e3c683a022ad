#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Reads names that stand one to a line: with their ids before or after them, or else counted from 0. Throws Error.
void readNameLines(const Path& path, const std::string& text, IdNames& ids);

} // namespace tensorscope
