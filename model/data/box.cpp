#include "model/data/box.h"

namespace tensorscope {
namespace {

/// One axis of a copy, with strides in bytes.
struct CopyAxis {
    std::int64_t count;
    std::int64_t from;
    std::int64_t to;
};

using CopyAxes = absl::InlinedVector<CopyAxis, 4>;

Shape byteStrides(const Shape& shape, std::size_t itemWidth, Order order = Order::RowMajor)
{
    Shape strides(shape.size());
    auto stride = static_cast<std::int64_t>(itemWidth);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = order == Order::RowMajor ? shape.size() - 1 - i : i;
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return strides;
}

/// Orders the axes as the source is stored, and folds those that are contiguous on both sides into a longer run.
std::int64_t simplify(CopyAxes& axes, std::int64_t run)
{
    axes.erase(std::remove_if(axes.begin(), axes.end(), [](const CopyAxis& axis) { return axis.count == 1; }),
               axes.end());
    std::ranges::sort(axes, std::greater(), &CopyAxis::from);
    while (!axes.empty() && axes.back().from == run && axes.back().to == run) {
        run *= axes.back().count;
        axes.pop_back();
    }
    return run;
}

template <std::size_t Run>
void copyLine(const CopyAxis& axis, const char* from, char* to)
{
    for (std::int64_t i = 0; i < axis.count; ++i)
        std::memcpy(to + i * axis.to, from + i * axis.from, Run);
}

/// A transposition walks one side against its grain, and with the usual sizes every step there hits the same set of
/// the cache. Through a small tile, both sides are walked along their own.
template <std::size_t Run>
void copyTransposed(const CopyAxis& outer, const CopyAxis& inner, const char* from, char* to)
{
    constexpr std::int64_t side = 64;
    constexpr std::int64_t run = Run;
    std::array<char, side * side * Run> tile;
    for (std::int64_t row = 0; row < outer.count; row += side) {
        const std::int64_t rows = std::min(side, outer.count - row);
        for (std::int64_t column = 0; column < inner.count; column += side) {
            const std::int64_t columns = std::min(side, inner.count - column);
            for (std::int64_t i = 0; i < rows; ++i)
                copyLine<Run>({columns, inner.from, run}, from + (row + i) * outer.from + column * inner.from,
                              &tile[i * side * run]);
            for (std::int64_t i = 0; i < columns; ++i)
                copyLine<Run>({rows, side * run, outer.to}, &tile[i * run],
                              to + row * outer.to + (column + i) * inner.to);
        }
    }
}

template <std::size_t Run>
void copyPlane(std::span<const CopyAxis> axes, const char* from, char* to)
{
    if (axes.size() == 1)
        copyLine<Run>(axes[0], from, to);
    else
        copyTransposed<Run>(axes[0], axes[1], from, to);
}

void copyInMemory(std::span<const CopyAxis> axes, std::int64_t run, const char* from, char* to)
{
    if (axes.empty()) {
        std::memcpy(to, from, run);
        return;
    }
    if (axes.size() == 1 || (axes.size() == 2 && std::abs(axes[1].to) > std::abs(axes[0].to))) {
        switch (run) {
        case 1: return copyPlane<1>(axes, from, to);
        case 2: return copyPlane<2>(axes, from, to);
        case 4: return copyPlane<4>(axes, from, to);
        case 8: return copyPlane<8>(axes, from, to);
        default: break;
        }
    }
    const CopyAxis& outer = axes.front();
    for (std::int64_t i = 0; i < outer.count; ++i)
        copyInMemory(axes.subspan(1), run, from + i * outer.from, to + i * outer.to);
}

void copyFromBlock(const StoredBlock& block, std::span<const CopyAxis> axes, std::int64_t run, std::int64_t from,
                   char* to)
{
    constexpr std::int64_t largestRead = MiB;
    constexpr std::int64_t gapWorthReading = 16 * KiB;
    if (axes.empty()) {
        block.read(from, {to, static_cast<std::size_t>(run)});
        return;
    }
    const CopyAxis outer = axes.front();
    std::int64_t innerSpan = run;
    for (const CopyAxis& axis : axes.subspan(1))
        innerSpan += (axis.count - 1) * axis.from;
    if (innerSpan > largestRead || outer.from - innerSpan > gapWorthReading) {
        for (std::int64_t i = 0; i < outer.count; ++i)
            copyFromBlock(block, axes.subspan(1), run, from + i * outer.from, to + i * outer.to);
        return;
    }
    CopyAxes part(axes.begin(), axes.end());
    const std::int64_t perRead = std::max<std::int64_t>(1, largestRead / std::max<std::int64_t>(outer.from, 1));
    Buffer bytes;
    for (std::int64_t i = 0; i < outer.count; i += perRead) {
        part[0].count = std::min(perRead, outer.count - i);
        bytes.resize((part[0].count - 1) * outer.from + innerSpan);
        block.read(from + i * outer.from, {bytes.data(), bytes.size()});
        copyInMemory(part, run, bytes.data(), to + i * outer.to);
    }
}

std::int64_t divideRoundingUp(std::int64_t dividend, std::int64_t divisor)
{
    return dividend <= 0 ? 0 : (dividend - 1) / divisor + 1;
}

} // namespace

Box wholeBox(const Shape& shape)
{
    Box box;
    for (const std::int64_t size : shape)
        box.push_back({0, size});
    return box;
}

Shape shapeOf(const Box& box)
{
    Shape shape;
    for (const Extent& extent : box)
        shape.push_back(extent.count);
    return shape;
}

Chunking::Chunking(Shape shape, std::uint64_t maxItems) : m_shape(std::move(shape))
{
    const std::uint64_t items = itemCount(m_shape);
    if (items == 0 || m_shape.empty()) {
        m_count = items;
        return;
    }
    m_cutAxis = m_shape.size() - 1;
    while (m_cutAxis > 0 && m_innerItems * m_shape[m_cutAxis] <= maxItems)
        m_innerItems *= m_shape[m_cutAxis--];
    m_rowsPerChunk = std::max<std::uint64_t>(1, maxItems / m_innerItems);
    m_chunksPerLine = (m_shape[m_cutAxis] - 1) / m_rowsPerChunk + 1;
    m_count = items / (m_innerItems * m_shape[m_cutAxis]) * m_chunksPerLine;
}

Box Chunking::box(std::uint64_t chunk) const
{
    Box box = wholeBox(m_shape);
    if (box.empty())
        return box;
    const Shape first = unravel(firstItem(chunk), m_shape);
    for (std::size_t axis = 0; axis < m_cutAxis; ++axis)
        box[axis] = {first[axis], 1};
    const std::int64_t start = first[m_cutAxis];
    box[m_cutAxis] = {start, std::min(static_cast<std::int64_t>(m_rowsPerChunk), m_shape[m_cutAxis] - start)};
    return box;
}

std::uint64_t Chunking::firstItem(std::uint64_t chunk) const
{
    if (m_shape.empty())
        return 0;
    return (chunk / m_chunksPerLine * m_shape[m_cutAxis] + chunk % m_chunksPerLine * m_rowsPerChunk) * m_innerItems;
}

void gather(const StoredBlock& block, const Box& wanted, char* out)
{
    Shape fromStrides = byteStrides(shapeOf(block.place), block.itemWidth, block.order);
    for (std::size_t axis = 0; axis < block.strides.size(); ++axis)
        fromStrides[axis] = block.strides[axis] * static_cast<std::int64_t>(block.itemWidth);
    const Shape toStrides = byteStrides(shapeOf(wanted), block.itemWidth);
    CopyAxes axes;
    std::int64_t from = 0;
    std::int64_t to = 0;
    for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
        Extent extent = wanted[axis];
        std::int64_t toStride = toStrides[axis];
        if (extent.step < 0) { // Read forwards and write backwards.
            to += (extent.count - 1) * toStride;
            toStride = -toStride;
            extent = {extent.at(extent.count - 1), extent.count, -extent.step};
        }
        const Extent& held = block.place[axis];
        const std::int64_t first = divideRoundingUp(held.start - extent.start, extent.step);
        const std::int64_t end =
            std::min(extent.count, divideRoundingUp(held.at(held.count) - extent.start, extent.step));
        if (first >= end)
            return;
        from += (extent.at(first) - held.start) * fromStrides[axis];
        to += first * toStride;
        axes.push_back({end - first, extent.step * fromStrides[axis], toStride});
    }
    const std::int64_t run = simplify(axes, static_cast<std::int64_t>(block.itemWidth));
    copyFromBlock(block, axes, run, from, out + to);
}

Array cutBox(const Array& array, const Box& box)
{
    const auto read = [&array](std::uint64_t offset, std::span<char> out) {
        std::memcpy(out.data(), array.values.data + offset, out.size());
    };
    const std::size_t width = widthOf(array.dtype());
    Buffer items(itemCount(shapeOf(box)) * width);
    gather({wholeBox(array.layout.shape), width, Order::RowMajor, read}, box, items.data());
    return Array::owning(array.dtype(), shapeOf(box), std::move(items), array.owner);
}

Array transposeArray(const Array& array, std::span<const std::size_t> axes)
{
    const std::size_t width = widthOf(array.dtype());
    Shape shape;
    for (const std::size_t axis : axes)
        shape.push_back(array.layout.shape[axis]);
    const Shape fromStrides = byteStrides(array.layout.shape, width);
    const Shape toStrides = byteStrides(shape, width);
    CopyAxes copy;
    for (std::size_t i = 0; i < axes.size(); ++i)
        copy.push_back({shape[i], fromStrides[axes[i]], toStrides[i]});
    const std::int64_t run = simplify(copy, static_cast<std::int64_t>(width));
    Buffer items(array.values.size * width);
    if (!items.empty())
        copyInMemory(copy, run, array.values.data, items.data());
    return Array::owning(array.dtype(), shape, std::move(items), array.owner);
}

} // namespace tensorscope
