#pragma once

#include "model/data/array.h"
#include "model/query/filter/expression.h"

#include <optional>

namespace tensorscope {

/// Conditions that compare one column with numbers and nothing else. They are tested on all its items at once.

/// One byte, 0 or 1, for each item or row.
using Mask = std::vector<std::uint8_t>;

template <typename Combine>
void combineMasks(Mask& mask, const Mask& other, Combine combine)
{
    std::uint8_t* const marks = mask.data();
    const std::uint8_t* const others = other.data();
    const std::size_t count = mask.size();
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i)
        marks[i] = static_cast<std::uint8_t>(combine(marks[i], others[i]));
}

/// The column, if `node` is such a comparison, or several of one column joined by and, or and not.
std::optional<std::size_t> soleComparedColumn(const Expression& node);

/// Whether each item by itself satisfies such a node.
Mask testItems(const Expression& node, Values values, const Progress& progress);

} // namespace tensorscope
