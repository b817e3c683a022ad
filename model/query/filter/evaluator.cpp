#include "model/query/filter/evaluator.h"

#include "model/analysis/content/token_text.h"

#include "model/data/text.h"
#include "model/data/timestamps.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Op = Expression::Op;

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

Number calculate(Op op, const Number& a, const Number& b)
{
    switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    default: return a % b;
    }
}

DType widerOf(DType a, DType b)
{
    if (!isFloat(a) || !isFloat(b))
        return isFloat(a) ? a : b;
    return widthOf(a) >= widthOf(b) ? a : b;
}

/// Ids as cat prints them: a name for each label, or one text for all tokens.
Array spelled(const ValueList& ids)
{
    return namedCell({ids.stored, Layout::list(ids.stored.size), nullptr}, *ids.names);
}

ValueList itemAt(const ValueList& list, const ValueList& index)
{
    if (!index.hasNumbers() || index.size() != 1)
        return {};
    const Number at = index.number(0);
    const Number size = list.size();
    if (!(at >= -size && at < size) || at != at.floor())
        return {};
    return list.item(static_cast<std::size_t>(at < 0 ? at + size : at));
}

} // namespace

Evaluator::Evaluator(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files,
                     const Progress& progress)
    : m_batch(batch), m_files(files), m_progress(progress), m_cells(filter.columns.size())
{
    for (const auto& column : batch.columns) {
        if (const auto found = std::ranges::find(filter.columns, column->name()); found != filter.columns.end())
            m_cursors.push_back({column.get(), static_cast<std::size_t>(found - filter.columns.begin())});
    }
}

void Evaluator::moveTo(Row row)
{
    m_progress.throwIfCancelled();
    m_record = &m_batch.records[row];
    if (!m_wholeLists.empty())
        m_wholeLists.clear();
    std::ranges::fill(m_cells, std::nullopt);
    for (Cursor& cursor : m_cursors) {
        const Column& column = *cursor.column;
        while (cursor.cell < column.cellCount() && column.rowOf(cursor.cell) < row)
            ++cursor.cell;
        if (cursor.cell < column.cellCount() && column.rowOf(cursor.cell) == row)
            m_cells[cursor.slot] = column.values(cursor.cell);
    }
}

inline void Evaluator::countStep()
{
    if (++m_steps % 1024 == 0)
        m_progress.throwIfCancelled();
}

/// Calls `visit` with the positions that go together until it returns true: item by item, or one against all.
template <typename Visit>
bool Evaluator::anyPair(const ValueList& a, const ValueList& b, Visit visit)
{
    const std::size_t stepA = a.size() == 1 ? 0 : 1;
    const std::size_t stepB = b.size() == 1 ? 0 : 1;
    std::size_t count = std::min(a.size(), b.size());
    if (a.size() == 1 || b.size() == 1)
        count = a.size() * b.size();
    for (std::size_t i = 0; i < count; ++i) {
        countStep();
        if (visit(i * stepA, i * stepB))
            return true;
    }
    return false;
}

bool Evaluator::holds(const Expression& node)
{
    const std::vector<Expression>& operands = node.operands;
    const auto holdsToo = [this](const Expression& operand) { return holds(operand); };
    switch (node.op) {
    case Op::Not: return !holds(operands[0]);
    case Op::And: return std::ranges::all_of(operands, holdsToo);
    case Op::Or: return std::ranges::any_of(operands, holdsToo);
    case Op::Search: return isFoundBy(node);
    case Op::InRecords:
    case Op::Marked:
    case Op::InFinding: return node.records && node.records->contains(m_record->number);
    case Op::InSet: return isInSet(valueOf(operands[0]), *node.constants);
    case Op::Matches: return matches(valueOf(operands[0]), *node.pattern);
    default: break;
    }
    if (!node.isComparison())
        return isTruthy(valueOf(node));
    const ValueList left = valueOf(operands[0]);
    return std::any_of(operands.begin() + 1, operands.end(),
                       [&](const Expression& right) { return compare(node.op, left, valueOf(right)); });
}

ValueList Evaluator::valueOf(const Expression& node)
{
    switch (node.op) {
    case Op::NumberLiteral: return {.computed = {node.number}, .isConstant = true};
    case Op::StringLiteral: return {.text = node.text};
    case Op::ColumnName: return itemsOf(node);
    case Op::RowNumber: return ValueList::of(m_record->number);
    case Op::FileName:
        return m_files.empty() ? ValueList() : ValueList{.text = m_files[m_record->file].file.path().native()};
    case Op::If: return chosen(node);
    case Op::Negate:
    case Op::Seconds:
    case Op::Size:
    case Op::IsNan:
    case Op::IsInf: return mapped(node.op, valueOf(node.operands[0]));
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo: return calculated(node);
    default: return node.takesWholeLists() ? ofWholeLists(node) : ValueList::of(holds(node));
    }
}

bool Evaluator::isTruthy(const ValueList& list)
{
    if (list.hasStrings())
        return anyPair(list, list, [&](std::size_t i, std::size_t) { return !list.string(i).empty(); });
    return anyPair(list, list, [&](std::size_t i, std::size_t) { return list.number(i) != 0; });
}

ValueList Evaluator::itemsOf(const Expression& column) const
{
    Values items = m_cells[column.column].value_or(Values());
    if (m_item && items.size != 1)
        items = *m_item < items.size ? items.slice(*m_item, 1) : Values();
    return {.stored = items, .names = column.names.get()};
}

ValueList Evaluator::mapped(Op op, const ValueList& list)
{
    ValueList result;
    if (op == Op::Size ? !list.hasStrings() : !list.hasNumbers())
        return result;
    if (op == Op::Negate)
        result = {.precision = list.floatType(), .isConstant = list.isConstant};
    result.computed.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
        countStep();
        if (op == Op::Size)
            result.computed.emplace_back(list.string(i).size());
        else if (op == Op::Seconds)
            result.computed.push_back(secondsOfTimestamp(list.number(i)));
        else if (op == Op::Negate)
            result.computed.push_back(-list.number(i));
        else
            result.computed.emplace_back(op == Op::IsNan ? list.number(i).isNan() : list.number(i).isInfinite());
    }
    return result;
}

ValueList Evaluator::calculated(const Expression& node)
{
    const ValueList a = valueOf(node.operands[0]);
    const ValueList b = valueOf(node.operands[1]);
    if (!a.hasNumbers() || !b.hasNumbers())
        return {};
    ValueList result{.precision = widerOf(a.floatType(), b.floatType()), .isConstant = a.isConstant && b.isConstant};
    // A timestamp plus a float32 has more digits than a float32.
    const bool isSum = node.isOneOf({Op::Add, Op::Subtract});
    const auto bringsDigits = [isSum](const ValueList& list, const Number& term) {
        return isSum && !isFloat(list.floatType()) && term.abs() >= 0x1p16;
    };
    anyPair(a, b, [&](std::size_t i, std::size_t j) {
        const Number left = a.number(i);
        const Number right = b.number(j);
        result.computed.push_back(calculate(node.op, left, right));
        if (result.precision != DType::Untyped && (bringsDigits(a, left) || bringsDigits(b, right)))
            result.precision = DType::Untyped;
        return false;
    });
    return result;
}

/// A condition on one value chooses between whole lists, and one on a list between their items.
ValueList Evaluator::chosen(const Expression& node)
{
    const Expression& condition = node.operands[0];
    const auto choose = [&]() -> std::optional<ValueList> {
        const std::size_t branch = holds(condition) ? 1 : 2;
        return branch < node.operands.size() ? std::optional(valueOf(node.operands[branch])) : std::nullopt;
    };
    const std::size_t count = m_item ? 1 : itemCountIn(condition).value_or(1);
    if (count == 1 || (count == 0 && !hasCellIn(condition)))
        return choose().value_or(ValueList());
    const auto refuse = [&] {
        throw Error("In record {}, if() has a condition on {} but not as many values. To choose between whole lists, "
                    "put the condition in any().",
                    m_record->number, counted(count, "item"));
    };
    if (itemCountIn(node) > std::max<std::size_t>(count, 1))
        refuse();
    ValueList result;
    const auto strings = std::make_shared<std::vector<std::string_view>>();
    for (m_item = 0; *m_item < count; ++*m_item) {
        countStep();
        const std::optional<ValueList> picked = choose();
        if (!picked)
            continue;
        const ValueList& item = *picked;
        if (item.size() == 0)
            refuse();
        if (item.hasNumbers())
            result.computed.push_back(item.number(0));
        else
            strings->push_back(item.string(0));
        result.precision = widerOf(result.precision, item.floatType());
    }
    m_item.reset();
    return strings->empty()
               ? result
               : ValueList{.stored = valuesOf<std::string_view>(DType::String, *strings), .chosen = strings};
}

ValueList Evaluator::hashed(const Expression& node)
{
    ValueHash hash;
    for (const Expression& operand : node.operands)
        hash.add(valueOf(operand));
    return ValueList::of(hash.share());
}

/// It goes through the batch a column at a time, since a row may have few of very many.
bool Evaluator::isFoundBy(const Expression& search)
{
    const auto [entry, isNew] = m_found.try_emplace(&search, m_batch.size());
    std::vector<bool>& found = entry->second;
    const auto hasPhrase = [&search](std::string_view text) {
        return RE2::PartialMatch(text, *search.pattern) && isUtf8(text);
    };
    for (const auto& column : std::span(m_batch.columns).first(isNew ? m_batch.columns.size() : 0)) {
        const IdNames* names = isInteger(column->dtype()) ? namesOf(*search.hints, column->name()) : nullptr;
        for (std::size_t cell = 0; (names || column->dtype() == DType::String) && cell < column->cellCount(); ++cell) {
            m_progress.throwIfCancelled();
            const Array texts = names ? namedCell(column->array(cell), *names) : Array{column->values(cell)};
            if (!found[column->rowOf(cell)] && std::ranges::any_of(texts.values.strings(), hasPhrase))
                found[column->rowOf(cell)] = true;
        }
    }
    return found[m_record - m_batch.records.data()];
}

ValueList Evaluator::ofWholeLists(const Expression& node)
{
    if (!m_item)
        return reduced(node);
    if (const auto known = m_wholeLists.find(&node); known != m_wholeLists.end())
        return known->second;
    const std::optional<std::size_t> item = std::exchange(m_item, std::nullopt);
    ValueList value = reduced(node);
    m_item = item;
    m_wholeLists.emplace(&node, value);
    return value;
}

ValueList Evaluator::reduced(const Expression& node)
{
    const Expression& operand = node.operands[0];
    if (node.op == Op::Hash)
        return hashed(node);
    if (node.isOneOf({Op::Any, Op::All}))
        return ValueList::of(holdsItemByItem(operand, node.op == Op::All));
    if (node.op == Op::Missing)
        return ValueList::of(!m_cells[operand.column]);
    if (node.op == Op::DTypeName) {
        const std::optional<Values>& cell = m_cells[operand.column];
        return cell ? ValueList{.text = traitsOf(cell->dtype).name} : ValueList();
    }
    const ValueList list = valueOf(operand);
    if (node.op == Op::Length)
        return ValueList::of(list.size());
    if (node.op == Op::Index)
        return itemAt(list, valueOf(node.operands[1]));
    if (!list.hasNumbers() || list.size() == 0)
        return {};

    // As in NumPy, a NaN makes each of these NaN.
    if (node.isOneOf({Op::Sum, Op::Mean})) {
        Number sum = 0;
        for (std::size_t i = 0; i < list.size(); ++i) {
            countStep();
            sum = sum + list.number(i);
        }
        return {.computed = {node.op == Op::Sum ? sum : sum / list.size()}, .precision = list.floatType()};
    }
    std::size_t bestPosition = 0;
    Number best = list.number(0);
    for (std::size_t i = 1; i < list.size(); ++i) {
        countStep();
        const Number value = list.number(i);
        if (value.isNan() || (node.op == Op::Min ? value < best : value > best)) {
            best = value;
            bestPosition = i;
        }
    }
    return list.item(bestPosition);
}

bool Evaluator::compare(Op op, const ValueList& left, const ValueList& right)
{
    if (left.hasNamedIds() && right.hasStrings())
        return compare(op, {spelled(left).values}, right);
    if (left.hasStrings() && right.hasNamedIds())
        return compare(op, left, {spelled(right).values});
    if (left.hasStrings() && right.hasStrings())
        return anyPair(left, right,
                       [&](std::size_t i, std::size_t j) { return satisfies(op, left.string(i), right.string(j)); });
    if (!left.hasNumbers() || !right.hasNumbers())
        return false;
    return anyPair(left, right, [&](std::size_t i, std::size_t j) {
        if (right.isConstant) {
            const auto [own, constant] = left.beside(i, right.number(j));
            return satisfies(op, own, constant);
        }
        if (left.isConstant) {
            const auto [own, constant] = right.beside(j, left.number(i));
            return satisfies(op, constant, own);
        }
        return satisfies(op, left.number(i), right.number(j));
    });
}

bool Evaluator::isInSet(const ValueList& list, const ConstantSet& constants)
{
    if (list.hasStrings()) {
        return anyPair(list, list, [&](std::size_t i, std::size_t) {
            const std::string_view string = list.string(i);
            return constants.strings.contains(absl::string_view(string.data(), string.size()));
        });
    }
    if (list.hasNamedIds() && !constants.strings.empty() && isInSet({spelled(list).values}, constants))
        return true;
    // Rounding keeps their order, so only the constants on either side of a number can round to it.
    const std::vector<Number>& numbers = constants.numbers;
    return list.hasNumbers() && anyPair(list, list, [&](std::size_t i, std::size_t) {
               const auto isEqual = [&](const Number& constant) {
                   const auto [own, rounded] = list.beside(i, constant);
                   return own == rounded;
               };
               const auto above = std::ranges::lower_bound(numbers, list.number(i), std::less());
               return (above != numbers.end() && isEqual(*above)) ||
                      (above != numbers.begin() && isEqual(*(above - 1)));
           });
}

bool Evaluator::matches(const ValueList& list, const RE2& pattern)
{
    if (list.hasNamedIds())
        return matches({spelled(list).values}, pattern);
    return list.hasStrings() && anyPair(list, list, [&](std::size_t i, std::size_t) {
               m_progress.throwIfCancelled();
               return RE2::PartialMatch(list.string(i), pattern);
           });
}

/// The length of the longest list that is taken item by item; nothing if none is.
std::optional<std::size_t> Evaluator::itemCountIn(const Expression& node) const
{
    if (node.op == Op::ColumnName)
        return m_cells[node.column].value_or(Values()).size;
    std::optional<std::size_t> longest;
    if (node.takesWholeLists())
        return longest;
    for (const Expression& operand : node.operands)
        longest = std::max(longest, itemCountIn(operand));
    return longest;
}

bool Evaluator::hasCellIn(const Expression& node) const
{
    if (node.op == Op::ColumnName)
        return m_cells[node.column].has_value();
    return !node.takesWholeLists() &&
           std::ranges::any_of(node.operands, [this](const Expression& each) { return hasCellIn(each); });
}

bool Evaluator::holdsItemByItem(const Expression& node, bool forAll)
{
    const std::size_t count = itemCountIn(node).value_or(1);
    bool result = forAll;
    for (std::size_t i = 0; i < count && result == forAll; ++i) {
        countStep();
        m_item = i;
        result = holds(node);
    }
    m_item.reset();
    return result;
}

} // namespace tensorscope
