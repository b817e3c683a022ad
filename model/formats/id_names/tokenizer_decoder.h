#pragma once

#include "model/data/json.h"
#include "model/data/token_spelling.h"

namespace tensorscope {

/// The rules that the "decoder" of a tokenizer.json gives, as Hugging Face's tokenizers library applies them. Throws
/// Error for one that we do not know, and JSON's exceptions for one that is malformed.
TokenRules rulesOfDecoder(const SortedJson& decoder);

/// An added token as that library gives it back, which is through the "normalizer" unless it is exempt. Steps that need
/// Unicode's tables are left out, so only ASCII letters are lowered.
std::string textOfAddedToken(const SortedJson& added, const SortedJson& normalizer);

} // namespace tensorscope
