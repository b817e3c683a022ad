#include "model/query/filter/item_comparison.h"

#include "model/query/filter/value_list.h"

#include <cmath>

namespace tensorscope {

namespace {

using Op = Expression::Op;

/// The value of T that is nearest to `bound` on the side of `direction`, 1 or -1. It may lie outside T's range.
template <typename T>
Number nearestPast(Number bound, bool mayEqual, int direction)
{
    if constexpr (std::is_integral_v<T>) {
        const Number whole = direction > 0 ? bound.ceil() : bound.floor();
        return whole == bound && !mayEqual ? whole + direction : whole;
    } else {
        const auto near = static_cast<T>(bound);
        const bool isPast = near == bound ? mayEqual : (near > bound) == (direction > 0);
        return isPast ? near : std::nextafter(near, direction * std::numeric_limits<T>::infinity());
    }
}

/// Sets the marks of the items that pass. Every comparison is a closed range of T, so one loop serves them all.
template <typename T>
void markPassing(Op op, Number bound, Values values, std::uint8_t* marks)
{
    using Limits = std::numeric_limits<T>;
    Number low = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    Number high = Limits::has_infinity ? Limits::infinity() : Limits::max();
    if (op != Op::Less && op != Op::LessOrEqual)
        low = std::max(low, nearestPast<T>(bound, op != Op::Greater, 1));
    if (op != Op::Greater && op != Op::GreaterOrEqual)
        high = std::min(high, nearestPast<T>(bound, op != Op::Less, -1));
    if (low > high)
        return;
    forEachBlock<T>(values, [&, least = static_cast<T>(low), most = static_cast<T>(high)](std::span<const T> block) {
        std::uint8_t* const own = std::exchange(marks, marks + block.size());
        const T* const items = block.data();
        const std::size_t count = block.size();
#pragma omp simd
        for (std::size_t i = 0; i < count; ++i)
            own[i] |= (items[i] >= least) & (items[i] <= most);
    });
}

} // namespace

std::optional<std::size_t> soleComparedColumn(const Expression& node)
{
    if (!node.isComparison() && !node.isLogical())
        return std::nullopt;
    const Expression& first = node.operands.front();
    const std::optional<std::size_t> column = node.isLogical()             ? soleComparedColumn(first)
                                              : first.op == Op::ColumnName ? std::optional(first.column)
                                                                           : std::nullopt;
    const auto fits = [&](const Expression& other) {
        return node.isLogical() ? soleComparedColumn(other) == column : other.op == Op::NumberLiteral;
    };
    return column && std::all_of(node.operands.begin() + 1, node.operands.end(), fits) ? column : std::nullopt;
}

Mask testItems(const Expression& node, Values values, const Progress& progress)
{
    const std::span others = std::span(node.operands).subspan(1);
    Mask marks = node.isLogical() ? testItems(node.operands.front(), values, progress) : Mask(values.size);
    if (node.op == Op::Not)
        combineMasks(marks, marks, [](std::uint8_t mark, std::uint8_t) { return mark ^ 1; });
    for (const Expression& other : others) {
        progress.throwIfCancelled();
        if (node.op == Op::And) {
            combineMasks(marks, testItems(other, values, progress), std::bit_and());
        } else if (node.op == Op::Or) {
            combineMasks(marks, testItems(other, values, progress), std::bit_or());
        } else if (isNumeric(values.dtype)) {
            const Number bound = roundedToType(other.number, values.dtype);
            withWorkingType(values.dtype, [&]<typename T>(T) { markPassing<T>(node.op, bound, values, marks.data()); });
        }
    }
    return marks;
}

} // namespace tensorscope
