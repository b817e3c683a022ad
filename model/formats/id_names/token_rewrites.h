#pragma once

#include "model/data/token_spelling.h"

namespace tensorscope {

/// The steps that tokenizers take to turn a token back into text.
namespace token_rewrites {

using Position = TokenRules::Position;

inline constexpr std::string_view spaceMark = "▁";

TokenRules::Rewrite replacing(std::string from, std::string to);
/// From a printable character for each byte. A token with any other character stays as it is.
TokenRules::Rewrite unspellingBytes();
/// From <0xC3>.
TokenRules::Rewrite takingByteTokens();
/// A space comes before each token but the first, unless the token has this prefix in place of it.
TokenRules::Rewrite joiningWordPieces(std::string prefix);
/// A space comes in place of this suffix, except at the end.
TokenRules::Rewrite endingWordsAt(std::string suffix);

} // namespace token_rewrites

/// For a file that has tokens and does not say how they join: the rules that their marks suggest.
TokenRules guessTokenRules(const IdNames& vocabulary);

} // namespace tensorscope
