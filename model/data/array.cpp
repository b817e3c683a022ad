#include "model/data/array.h"

#include <fmt/format.h>

#include <numeric>

namespace tensorscope {
namespace {

template <typename Strings>
Array copyStrings(const Strings& strings, DType dtype)
{
    std::size_t total = 0;
    for (const auto& string : strings)
        total += string.size();
    const auto text = std::make_shared<Buffer>();
    text->room(total);
    Buffer views;
    for (const auto& string : strings) {
        views.append(bytesOf(std::string_view(text->data() + text->size(), string.size())));
        text->append(string);
    }
    return Array::owning(dtype, {}, std::move(views), text);
}

} // namespace

std::optional<std::uint64_t> checkedItemCount(const Shape& shape)
{
    // Sizes of zero are left out of the test, so that no stride of an empty tensor overflows either.
    constexpr std::uint64_t limit = std::uint64_t{1} << 58;
    std::uint64_t product = 1;
    for (const std::int64_t size : shape) {
        if (size < 0 || __builtin_mul_overflow(product, std::max<std::uint64_t>(size, 1), &product) || product > limit)
            return std::nullopt;
    }
    return shape.size() <= maxRank ? std::optional(itemCount(shape)) : std::nullopt;
}

std::uint64_t itemCount(const Shape& shape)
{
    return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

Shape unravel(std::uint64_t flat, const Shape& shape)
{
    Shape position(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        position[axis] = static_cast<std::int64_t>(flat % shape[axis]);
        flat /= shape[axis];
    }
    return position;
}

std::optional<Shape> fitShape(Shape shape, std::uint64_t items)
{
    if (auto* const open = std::ranges::find(shape, -1); open != shape.end()) {
        *open = 1;
        *open = static_cast<std::int64_t>(items / std::max<std::uint64_t>(1, checkedItemCount(shape).value_or(1)));
    }
    return checkedItemCount(shape) == items ? std::optional(shape) : std::nullopt;
}

std::string shapeText(const Shape& shape)
{
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

std::optional<Shape> Layout::uniformShape() const
{
    if (splits.empty())
        return shape;
    Shape whole = {std::ssize(splits.front()) - 1};
    for (const std::vector<std::int64_t>& level : splits) {
        const std::int64_t length = level.size() > 1 ? level[1] : 0;
        if (std::ranges::adjacent_find(level, [length](auto a, auto b) { return b - a != length; }) != level.end())
            return std::nullopt;
        whole.push_back(length);
    }
    whole.insert(whole.end(), shape.begin() + 1, shape.end());
    return whole;
}

Array Array::owning(DType dtype, Shape shape, Buffer items, std::shared_ptr<const void> strings)
{
    auto owner = std::make_shared<std::pair<Buffer, std::shared_ptr<const void>>>(std::move(items), std::move(strings));
    const Values values{dtype, owner->first.data(), owner->first.size() / widthOf(dtype)};
    return {values, {.shape = std::move(shape)}, std::move(owner)};
}

Array Array::ofStrings(const std::vector<std::string>& strings, Shape shape, DType dtype)
{
    Array array = copyStrings(strings, dtype);
    array.layout.shape = std::move(shape);
    return array;
}

Shape SparseIndex::positionOf(std::size_t value) const
{
    const std::span position = std::span(indices).subspan(value * denseShape.size(), denseShape.size());
    return {position.begin(), position.end()};
}

std::size_t Array::rowCount() const
{
    if (!layout.splits.empty())
        return layout.splits.front().size() - 1;
    return layout.shape.empty() ? 0 : layout.shape.front();
}

Array Array::row(std::size_t index) const
{
    Layout inner{.shape = layout.shape};
    auto first = static_cast<std::int64_t>(index);
    std::int64_t end = first + 1;
    for (const std::vector<std::int64_t>& level : layout.splits) {
        if (&level != &layout.splits.front()) {
            for (std::int64_t& split : inner.splits.emplace_back(level.begin() + first, level.begin() + end + 1))
                split -= level[first];
        }
        first = level[first];
        end = level[end];
    }
    const std::size_t rowItems = layout.shape[0] == 0 ? 0 : values.size / layout.shape[0];
    inner.shape[0] = end - first;
    if (layout.splits.empty())
        inner.shape.erase(inner.shape.begin());
    return {values.slice(first * rowItems, (end - first) * rowItems), std::move(inner), owner};
}

Array Array::detached() const
{
    Buffer items;
    if (isNumeric(dtype()))
        items.append(values.bytes());
    Array copy = isNumeric(dtype()) ? owning(dtype(), {}, std::move(items)) : copyStrings(values.strings(), dtype());
    copy.layout = layout;
    return copy;
}

} // namespace tensorscope
