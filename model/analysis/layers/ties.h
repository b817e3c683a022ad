#pragma once

#include "model/analysis/layers/families.h"
#include <map>

namespace tensorscope {

/// What to say of each tied weight, such as "same values as model.embed_tokens.weight".
///
/// Formats that cannot share bytes store a tied weight twice, or once with a word in config.json. Only matrices outside
/// `families` are compared, since that is where embeddings and heads are.
std::map<TensorId, std::string> findTies(const TensorSet& tensors, std::span<const Family> families,
                                         Progress& progress);

} // namespace tensorscope
