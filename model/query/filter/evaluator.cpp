#include "model/query/filter/evaluator.h"

#include "model/query/filter/item_comparison.h"

#include <re2/re2.h>

#include <cmath>

namespace tensorscope {
namespace {

using Op = Expression::Op;

/// Every value is a list: stored items, one string, or numbers that were worked out.
struct List {
    Values stored;
    std::optional<std::string_view> text;
    absl::InlinedVector<Number, 1> computed;

    static List of(Number number) { return {.computed = {number}}; }

    std::size_t size() const { return stored.size + computed.size() + (text ? 1 : 0); }
    bool hasStrings() const { return text || stored.dtype == DType::String; }
    bool hasNumbers() const { return !computed.empty() || isNumeric(stored.dtype); }
    Number number(std::size_t i) const { return computed.empty() ? numberAt(stored, i) : computed[i]; }
    std::string_view string(std::size_t i) const { return text ? *text : stored.strings()[i]; }
    List item(std::size_t i) const
    {
        return computed.empty() ? List{stored.slice(i, text ? 0 : 1), text} : of(computed[i]);
    }
};

/// Calls `visit` with the positions that go together until it returns true: item by item, or one against all.
template <typename Visit>
bool anyPair(const List& a, const List& b, Visit visit)
{
    const std::size_t count = a.size() == 1 ? b.size() : b.size() == 1 ? a.size() : std::min(a.size(), b.size());
    const std::size_t stepA = a.size() == 1 ? 0 : 1;
    const std::size_t stepB = b.size() == 1 ? 0 : 1;
    for (std::size_t i = 0; i < count; ++i) {
        if (visit(i * stepA, i * stepB))
            return true;
    }
    return false;
}

template <typename T>
bool satisfies(Op op, const T& a, const T& b)
{
    switch (op) {
    case Op::Less: return a < b;
    case Op::LessOrEqual: return a <= b;
    case Op::Greater: return a > b;
    case Op::GreaterOrEqual: return a >= b;
    default: return a == b;
    }
}

Number calculate(Op op, Number a, Number b)
{
    switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    default: break;
    }
    const Number remainder = std::fmod(a, b); // With the sign of the divisor, as in Python.
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

class Evaluator {
public:
    Evaluator(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files)
        : m_batch(batch), m_files(files), m_cells(filter.columns.size())
    {
        for (const auto& column : batch.columns) {
            if (const auto found = std::ranges::find(filter.columns, column->name()); found != filter.columns.end())
                m_cursors.push_back({column.get(), static_cast<std::size_t>(found - filter.columns.begin())});
        }
    }

    /// Rows must be taken in order.
    void moveTo(Row row)
    {
        m_record = &m_batch.records[row];
        std::ranges::fill(m_cells, std::nullopt);
        for (Cursor& cursor : m_cursors) {
            const Column& column = *cursor.column;
            while (cursor.cell < column.cellCount() && column.rowOf(cursor.cell) < row)
                ++cursor.cell;
            if (cursor.cell < column.cellCount() && column.rowOf(cursor.cell) == row)
                m_cells[cursor.slot] = column.values(cursor.cell);
        }
    }

    bool holds(const Expression& node)
    {
        const std::vector<Expression>& operands = node.operands;
        const auto holdsToo = [this](const Expression& operand) { return holds(operand); };
        switch (node.op) {
        case Op::Not: return !holds(operands[0]);
        case Op::And: return std::ranges::all_of(operands, holdsToo);
        case Op::Or: return std::ranges::any_of(operands, holdsToo);
        case Op::Missing: return !m_cells[operands[0].column];
        case Op::InRecords:
        case Op::InFinding: return node.records.contains(m_record->number);
        case Op::Any:
        case Op::All: return holdsItemByItem(operands[0], node.op == Op::All);
        case Op::Matches: return matches(valueOf(operands[0]), *node.pattern);
        default: break;
        }
        if (node.isComparison()) {
            const List left = valueOf(operands[0]);
            return std::any_of(operands.begin() + 1, operands.end(),
                               [&](const Expression& right) { return compare(node.op, operands[0], left, right); });
        }
        const List list = valueOf(node);
        return anyPair(list, list, [&](std::size_t i, std::size_t) {
            return list.hasStrings() ? !list.string(i).empty() : list.number(i) != 0;
        });
    }

private:
    struct Cursor {
        const Column* column;
        std::size_t slot;
        std::size_t cell = 0;
    };

    List valueOf(const Expression& node)
    {
        switch (node.op) {
        case Op::NumberLiteral: return List::of(node.number);
        case Op::StringLiteral: return {.text = node.text};
        case Op::ColumnName: return itemsOf(node.column);
        case Op::RowNumber: return List::of(static_cast<Number>(m_record->number));
        case Op::FileName: return m_files.empty() ? List() : List{.text = m_files[m_record->file].file.path().native()};
        case Op::DTypeName: {
            const std::optional<Values>& cell = m_cells[node.operands[0].column];
            return cell ? List{.text = traitsOf(cell->dtype).name} : List();
        }
        default: break;
        }
        if (node.op >= Op::Negate && node.op <= Op::IsInf)
            return node.operands.size() == 1 ? mapped(node.op, valueOf(node.operands[0])) : calculated(node);
        if (node.op >= Op::Index && node.op <= Op::Mean)
            return reduced(node);
        return List::of(holds(node) ? 1 : 0);
    }

    List itemsOf(std::size_t column) const
    {
        const Values all = m_cells[column].value_or(Values());
        if (!m_item || all.size == 1)
            return {all};
        return {*m_item < all.size ? all.slice(*m_item, 1) : Values()};
    }

    static List mapped(Op op, const List& list)
    {
        List result;
        for (std::size_t i = 0; i < list.size() && (op == Op::Size ? list.hasStrings() : list.hasNumbers()); ++i) {
            if (op == Op::Size)
                result.computed.push_back(static_cast<Number>(list.string(i).size()));
            else if (op == Op::Negate)
                result.computed.push_back(-list.number(i));
            else
                result.computed.push_back(
                    (op == Op::IsNan ? std::isnan(list.number(i)) : std::isinf(list.number(i))) ? 1 : 0);
        }
        return result;
    }

    List calculated(const Expression& node)
    {
        const List a = valueOf(node.operands[0]);
        const List b = valueOf(node.operands[1]);
        List result;
        if (a.hasNumbers() && b.hasNumbers()) {
            anyPair(a, b, [&](std::size_t i, std::size_t j) {
                result.computed.push_back(calculate(node.op, a.number(i), b.number(j)));
                return false;
            });
        }
        return result;
    }

    List reduced(const Expression& node)
    {
        const std::optional<std::size_t> item = std::exchange(m_item, std::nullopt);
        const List list = valueOf(node.operands[0]);
        const List index = node.op == Op::Index ? valueOf(node.operands[1]) : List();
        m_item = item;
        const auto size = static_cast<Number>(list.size());
        if (node.op == Op::Length)
            return List::of(size);
        if (node.op == Op::Index) {
            const Number at = index.hasNumbers() && index.size() == 1 ? index.number(0) : size;
            return at >= -size && at < size && at == std::floor(at)
                       ? list.item(static_cast<std::size_t>(at < 0 ? at + size : at))
                       : List();
        }
        if (!list.hasNumbers() || list.size() == 0)
            return {};
        // As in NumPy, a NaN makes each of these NaN.
        Number sum = 0;
        std::size_t best = 0;
        for (std::size_t i = 0; i < list.size(); ++i) {
            const Number value = list.number(i);
            sum += value;
            best = std::isnan(value) || (node.op == Op::Min ? value < list.number(best) : value > list.number(best))
                       ? i
                       : best;
        }
        return node.op == Op::Sum ? List::of(sum) : node.op == Op::Mean ? List::of(sum / size) : list.item(best);
    }

    bool compare(Op op, const Expression& leftNode, const List& left, const Expression& rightNode)
    {
        const List right = valueOf(rightNode);
        if (left.hasStrings() && right.hasStrings())
            return anyPair(left, right, [&](std::size_t i, std::size_t j) {
                return satisfies(op, left.string(i), right.string(j));
            });
        if (!left.hasNumbers() || !right.hasNumbers())
            return false;
        const auto numberOf = [](const Expression& node, const List& own, std::size_t i, const List& other) {
            return node.op == Op::NumberLiteral ? roundedToType(node.number, node.nearestDouble, other.stored.dtype)
                                                : own.number(i);
        };
        return anyPair(left, right, [&](std::size_t i, std::size_t j) {
            return satisfies(op, numberOf(leftNode, left, i, right), numberOf(rightNode, right, j, left));
        });
    }

    static bool matches(const List& list, const RE2& pattern)
    {
        return list.hasStrings() && anyPair(list, list, [&](std::size_t i, std::size_t) {
                   return RE2::PartialMatch(list.string(i), pattern);
               });
    }

    /// The length of the longest list that is taken item by item; nothing if none is.
    std::optional<std::size_t> itemCountIn(const Expression& node) const
    {
        if (node.op == Op::ColumnName)
            return m_cells[node.column].value_or(Values()).size;
        std::optional<std::size_t> longest;
        for (const Expression& operand : node.takesWholeLists() ? std::span<const Expression>() : node.operands)
            longest = std::max(longest, itemCountIn(operand));
        return longest;
    }

    bool holdsItemByItem(const Expression& node, bool forAll)
    {
        const std::size_t count = itemCountIn(node).value_or(1);
        const std::optional<std::size_t> outer = m_item;
        bool result = forAll;
        for (std::size_t i = 0; i < count && result == forAll; ++i) {
            m_item = i;
            result = holds(node);
        }
        m_item = outer;
        return result;
    }

    const Batch& m_batch;
    std::span<const RecordFile> m_files;
    std::vector<Cursor> m_cursors;
    std::vector<std::optional<Values>> m_cells;
    const RecordOrigin* m_record = nullptr;
    std::optional<std::size_t> m_item; ///< Inside any() and all().
};

/// Narrows a batch's rows a condition at a time, so that the usual conditions never look at one row by itself.
struct RowSieve {
    const ParsedFilter& filter;
    const Batch& batch;
    std::span<const RecordFile> files;

    Mask passing(const Expression& node, Mask rows) const
    {
        if (node.op == Op::And) {
            for (const Expression& operand : node.operands)
                rows = passing(operand, std::move(rows));
        } else if (node.isLogical()) {
            Mask failing = rows;
            for (const Expression& operand : node.operands)
                combineMasks(failing, passing(operand, failing), std::bit_xor());
            combineMasks(rows, failing,
                         [isOr = node.op == Op::Or](int row, int fails) { return (row & isOr) ^ fails; });
        } else if (const Expression& test = node.op == Op::Any || node.op == Op::All ? node.operands.front() : node;
                   const std::optional<std::size_t> column = soleComparedColumn(test)) {
            combineMasks(rows, passingByItems(test, filter.columns[*column], node.op == Op::All), std::bit_and());
        } else {
            Evaluator evaluator(filter, batch, files);
            for (Row row = 0; row < batch.size(); ++row) {
                if (rows[row]) {
                    evaluator.moveTo(row);
                    rows[row] = evaluator.holds(node);
                }
            }
        }
        return rows;
    }

    Mask passingByItems(const Expression& test, const std::string& name, bool forAll) const
    {
        Mask rows(batch.size(), forAll);
        for (const Batch named = batch.only(name); const auto& column : named.columns) {
            const Mask items = testItems(test, column->values());
            const std::string_view marks(reinterpret_cast<const char*>(items.data()), items.size());
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                const std::string_view own = marks.substr(column->firstItemOf(cell), column->values(cell).size);
                const bool isDecided =
                    own.size() == 1 ? own[0] == !forAll : own.find(!forAll) != std::string_view::npos;
                rows[column->rowOf(cell)] = isDecided != forAll;
            }
        }
        return rows;
    }
};

} // namespace

std::vector<Row> evaluateFilter(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files)
{
    Mask intact(batch.size());
    std::ranges::transform(batch.records, intact.begin(), std::not_fn(&RecordOrigin::damaged));
    const Mask hits = RowSieve{filter, batch, files}.passing(filter.root, std::move(intact));
    std::vector<Row> rows;
    for (Row row = 0; row < batch.size(); ++row) {
        if (hits[row])
            rows.push_back(row);
    }
    return rows;
}

} // namespace tensorscope
