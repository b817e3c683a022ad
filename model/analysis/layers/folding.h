#pragma once

#include "model/analysis/layers/families.h"

namespace tensorscope {

/// A row of a folded list: a tensor of no family, or a whole family in the place of its first member.
struct FoldedRow {
    TensorId first = 0;
    std::optional<std::size_t> family;
};

/// The families must have only tensors that are in `order`.
std::vector<FoldedRow> foldedRows(std::span<const Family> families, std::span<const TensorId> order);

/// By readable name, as people count, with the weights first.
std::vector<TensorId> naturalOrder(const TensorSetInfo& tensors);

/// What one row says of several tensors.
struct FamilyFacts {
    std::string type;  ///< "float32 (Q4_K), float32 (Q6_K)"
    std::string shape; ///< "24 × [688, 256]", with * for a size that varies.
    std::uint64_t values = 0;
    std::uint64_t bytes = 0;

    /// They must have the same rank.
    static FamilyFacts of(const TensorSetInfo& tensors, std::span<const TensorId> ids);
};

} // namespace tensorscope
