#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Reads a label map, a SentencePiece model, GGUF, JSON or a text file with one name a line. Content decides which, not
/// the suffix. Throws Error.
std::shared_ptr<const IdNames> readIdNames(const Path& path, IdNames::Use use, const Progress& progress);

} // namespace tensorscope
