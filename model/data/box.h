#pragma once

#include "model/data/array.h"

#include <functional>

namespace tensorscope {

/// Evenly spaced positions along one axis.
struct Extent {
    std::int64_t start = 0;
    std::int64_t count = 0;
    std::int64_t step = 1; ///< May be negative, never zero.

    std::int64_t at(std::int64_t index) const { return start + index * step; }
    /// The positions that `part` picks from these.
    Extent narrowed(const Extent& part) const { return {at(part.start), part.count, step * part.step}; }
    bool operator==(const Extent&) const = default;
};

/// A part of a tensor: one extent for each axis.
using Box = absl::InlinedVector<Extent, 4>;

Box wholeBox(const Shape& shape);
Shape shapeOf(const Box& box);

/// Cuts a tensor into boxes that follow one another in row-major order, each of at most `maxItems`.
class Chunking {
public:
    Chunking(Shape shape, std::uint64_t maxItems);

    std::uint64_t count() const { return m_count; }
    Box box(std::uint64_t chunk) const;
    /// The row-major number of the chunk's first item.
    std::uint64_t firstItem(std::uint64_t chunk) const;

private:
    Shape m_shape;
    std::size_t m_cutAxis = 0;
    std::uint64_t m_innerItems = 1;
    std::uint64_t m_rowsPerChunk = 1;
    std::uint64_t m_chunksPerLine = 1;
    std::uint64_t m_count = 0;
};

enum class Order : std::uint8_t { RowMajor, ColumnMajor };

/// Items stored back to back that make up a part of a tensor, or all of it.
struct StoredBlock {
    Box place; ///< In the tensor; every step is 1.
    std::size_t itemWidth = 1;
    Order order = Order::RowMajor;
    /// Fills a span with the block's bytes from an offset.
    std::function<void(std::uint64_t, std::span<char>)> read;
    /// In items, where they are not back to back in that order. None is negative.
    Shape strides;
};

/// Copies what `block` holds of `wanted` to its place in `out`, which is `wanted` in row-major order. Neighbouring
/// items are read together, and memory stays small however far apart they are.
void gather(const StoredBlock& block, const Box& wanted, char* out);

/// A box of an array in memory whose layout is a plain shape.
Array cutBox(const Array& array, const Box& box);

/// NumPy's transpose: axis i of the result is axis `axes[i]` of the array.
Array transposeArray(const Array& array, std::span<const std::size_t> axes);

} // namespace tensorscope
