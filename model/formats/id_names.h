#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Reads a label_map.pbtxt, a vocab.json, a tokenizer.json or a text file with one name a line, counted from 0.
/// Throws Error.
std::shared_ptr<const IdNames> readIdNames(const Path& path, IdNames::Use use);

} // namespace tensorscope
