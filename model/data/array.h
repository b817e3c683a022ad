#pragma once

#include "model/data/dtype.h"
#include "model/io/buffer.h"

#include <absl/container/inlined_vector.h>

#include <memory>
#include <vector>

namespace tensorscope {

/// The size of each axis, or a position along each.
using Shape = absl::InlinedVector<std::int64_t, 4>;

inline constexpr std::size_t maxRank = 254;

/// The number of items, or nothing if a size is negative, the rank is past the limit or no file could hold them.
std::optional<std::uint64_t> checkedItemCount(const Shape& shape);
/// The number of items of a shape that has passed checkedItemCount().
std::uint64_t itemCount(const Shape& shape);
/// The position of the item that is number `flat` in row-major order.
Shape unravel(std::uint64_t flat, const Shape& shape);
/// `shape` with its size of -1, if it has one, worked out. Nothing unless it then has this many items.
std::optional<Shape> fitShape(Shape shape, std::uint64_t items);
/// "[2, 3]"
std::string shapeText(const Shape& shape);

/// Items of one type, back to back and aligned. It does not own them.
struct Values {
    DType dtype = DType::Untyped;
    const char* data = nullptr;
    std::size_t size = 0;

    template <typename T>
    std::span<const T> as() const
    {
        return {reinterpret_cast<const T*>(data), size};
    }
    /// For strings, and for opaque values, each of which is a few words about itself.
    std::span<const std::string_view> strings() const { return as<std::string_view>(); }
    std::string_view bytes() const { return {data, size * widthOf(dtype)}; }
    /// Each complex item as two real ones. Any others stay as they are.
    Values asRealParts() const
    {
        if (kindOf(dtype) != Kind::Complex)
            return *this;
        return {dtype == DType::Complex64 ? DType::Float32 : DType::Float64, data, size * 2};
    }
    Values slice(std::size_t first, std::size_t count) const { return {dtype, data + first * widthOf(dtype), count}; }
};

template <typename T>
Values valuesOf(DType dtype, std::span<const T> items)
{
    return {dtype, reinterpret_cast<const char*>(items.data()), items.size()};
}

/// Where the values of a sparse tensor stand.
struct SparseIndex {
    std::vector<std::int64_t> indices; ///< [values, rank]
    Shape denseShape;

    Shape positionOf(std::size_t value) const;
};

/// How flat values are arranged.
struct Layout {
    Shape shape;
    /// Row splits, outermost first, for sequences and ragged tensors. The last divides the first axis of `shape`.
    std::vector<std::vector<std::int64_t>> splits;
    std::shared_ptr<const SparseIndex> sparse;

    static Layout list(std::size_t size) { return {.shape = {static_cast<std::int64_t>(size)}}; }
    /// The shape of the whole, unless its rows differ in length.
    std::optional<Shape> uniformShape() const;
};

/// A cell of a record or a piece of a tensor: every summary, view and writer takes this one type.
struct Array {
    Values values;
    Layout layout;
    /// Keeps the values alive. Null where they belong to a batch.
    std::shared_ptr<const void> owner;

    DType dtype() const { return values.dtype; }

    /// Takes over `items`. `strings` owns what string items point to.
    static Array owning(DType dtype, Shape shape, Buffer items, std::shared_ptr<const void> strings = {});
    static Array ofStrings(const std::vector<std::string>& strings, Shape shape, DType dtype = DType::String);
    /// The length of the outermost axis. A scalar has none.
    std::size_t rowCount() const;
    /// One row of the outermost axis, which shares these values.
    Array row(std::size_t index) const;
    /// A copy that depends on nothing else.
    Array detached() const;
};

} // namespace tensorscope
