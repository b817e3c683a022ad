#pragma once

#include "model/data/derived_tensors.h"
#include <set>

namespace tensorscope {

/// A tensor of A, and the one of B that holds the same weight under another name.
struct Twin {
    TensorId inA;
    Derivation ofB; ///< With its axes as A has them.
};

/// Pairs floats that have the same sizes, in any order of axes, and much the same values: as after converting a model,
/// with or without quantising it. The closest pairs come first, and names decide only between equal values.
std::vector<Twin> findTwins(const TensorSet& a, std::span<const TensorId> idsOfA, const TensorSet& b,
                            std::span<const TensorId> idsOfB, const Progress& progress);

/// The words in a name.
std::set<std::string> wordsOf(const TensorInfo& tensor);

} // namespace tensorscope
