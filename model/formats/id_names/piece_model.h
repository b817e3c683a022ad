#pragma once

#include "model/data/token_spelling.h"

namespace tensorscope {

bool startsAsPieceModel(std::string_view head);
/// Reads the pieces of a SentencePiece model, and gives the rules by which its library joins them. Throws Error.
TokenRules readPieceModel(const File& file, IdNames& ids, const Progress& progress);

} // namespace tensorscope
