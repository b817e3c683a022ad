#pragma once

#include "model/io/sink.h"

#include <map>

namespace tensorscope {

/// Writes the sorted key-value file of a bundle's index.
void writeTable(const std::map<std::string, std::string>& entries, FileSink& sink);

} // namespace tensorscope
