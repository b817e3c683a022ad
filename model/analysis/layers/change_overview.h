#pragma once

#include "model/analysis/layers/weight_figures.h"

namespace tensorscope {

/// How the weights of one layer differ.
struct ScopeChange {
    std::string scope;
    std::size_t weights = 0;
    std::size_t different = 0;
    std::optional<Movement> movement; ///< Of those that can be set against each other.
};

/// A comparison as a whole.
struct ChangeOverview {
    /// "145 of 195 weights are the same; block_3, block_10, block_11 and head moved."
    std::string verdict;
    std::vector<ScopeChange> scopes;
    std::vector<Curve> byDepth; ///< |A − B| / |A| for each family of matrices, or failing those of any weights.
};

ChangeOverview overviewOf(const TensorComparison& comparison, const TensorSet& a, const TensorSet& b,
                          const Progress& progress);

} // namespace tensorscope
