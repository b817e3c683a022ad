#include "model/query/filter/filter_types.h"

#include "model/data/text.h"

#include <absl/strings/numbers.h>

namespace tensorscope {
namespace {

using Op = Expression::Op;

/// What an expression may give.
struct Kinds {
    bool numbers = false;
    bool text = false;
    const Expression* source = nullptr; ///< The column or the function that it comes straight from.

    const IdNames* names() const { return numbers && source ? source->names.get() : nullptr; }
};

class TypeChecker {
public:
    explicit TypeChecker(const ColumnTypes& types) : m_types(types) {}

    Kinds kindsOf(const Expression& node) const
    {
        std::vector<Kinds> operands;
        for (const Expression& operand : node.operands)
            operands.push_back(kindsOf(operand));
        switch (node.op) {
        case Op::ColumnName: return kindsOfColumn(node);
        case Op::StringLiteral:
        case Op::FileName:
        case Op::DTypeName: return {.text = true, .source = &node};
        case Op::Index: requireNumbers(node, operands[1]); return operands[0];
        case Op::If:
            if (!(operands[1].numbers && operands.back().numbers) && !(operands[1].text && operands.back().text))
                throw FilterError(node.position, "if() must give numbers either way, or text either way");
            return {operands[1].numbers && operands.back().numbers, operands[1].text && operands.back().text};
        case Op::Size:
            if (!operands[0].text)
                throw FilterError(
                    node.position,
                    fmt::format("size() is the bytes in a string, and {}. len() counts them", describe(operands[0])));
            break;
        case Op::Matches: requireComparable(node, operands[0], {.text = true}); break;
        case Op::InSet: checkSet(node, operands[0]); break;
        default: break;
        }
        for (std::size_t i = 1; node.isComparison() && i < operands.size(); ++i)
            checkComparison(node, node.operands[i], operands[0], operands[i]);
        if (node.isOneOf({Op::Negate, Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Modulo, Op::IsNan, Op::IsInf,
                          Op::Min, Op::Max, Op::Sum, Op::Mean})) {
            for (const Kinds& operand : operands)
                requireNumbers(node, operand);
        }
        return node.isOneOf({Op::Min, Op::Max}) ? Kinds{.numbers = true, .source = operands[0].source}
                                                : Kinds{.numbers = true};
    }

private:
    Kinds kindsOfColumn(const Expression& node) const
    {
        const auto found = m_types.find(node.text);
        if (found == m_types.end() || !(found->second.hasNumbers || found->second.hasText))
            return {true, true, &node};
        return {found->second.hasNumbers, found->second.hasText, &node};
    }

    static std::string describe(const Kinds& kinds)
    {
        if (kinds.source && kinds.source->op == Op::ColumnName)
            return fmt::format("\"{}\" holds {}", kinds.source->text, kinds.numbers ? "numbers" : "text");
        return kinds.numbers ? "this is a number" : "this is text";
    }

    static void requireNumbers(const Expression& node, const Kinds& operand)
    {
        if (!operand.numbers)
            throw FilterError(node.position, fmt::format("numbers are needed here, and {}", describe(operand)));
    }

    static void requireComparable(const Expression& at, const Kinds& left, const Kinds& right)
    {
        const bool hasText = (left.text || left.names()) && (right.text || right.names());
        if ((left.numbers && right.numbers) || hasText)
            return;
        const Kinds& blamed = right.source && right.source->op == Op::ColumnName && !left.source ? right : left;
        throw FilterError(at.position,
                          fmt::format("{}, which can never be {}", describe(blamed),
                                      blamed.numbers ? "text. Compare with a number, or load names for the ids"
                                                     : "a number. Put the value in double quotes"));
    }

    /// The only strings that an expression can equal; none if any might do.
    std::vector<std::string> choicesOf(const Kinds& kinds) const
    {
        std::vector<std::string> choices;
        if (!kinds.source)
            return choices;
        if (kinds.source->op == Op::DTypeName)
            return dtypeNames();
        if (const IdNames* names = kinds.names(); names && !kinds.text && names->use == IdNames::Use::Labels) {
            for (const auto& [id, name] : names->names)
                choices.push_back(name);
            return choices;
        }
        const auto found = kinds.source->op == Op::ColumnName ? m_types.find(kinds.source->text) : m_types.end();
        return found == m_types.end() ? choices : found->second.choices;
    }

    static void requireAmong(const Expression& at, const std::string& text, const Kinds& kinds,
                             const std::vector<std::string>& choices)
    {
        std::int64_t id = 0;
        const bool isUnnamedId = kinds.names() && absl::SimpleAtoi(text, &id) && !kinds.names()->find(id);
        if (choices.empty() || isUnnamedId || std::ranges::count(choices, text) > 0)
            return;
        const std::string what = kinds.source->op == Op::DTypeName
                                     ? "a dtype"
                                     : fmt::format("one of the names that \"{}\" can have", kinds.source->text);
        throw FilterError(at.position, fmt::format("\"{}\" is not {}.{}", text, what, suggestNearest(text, choices)));
    }

    void checkComparison(const Expression& node, const Expression& right, const Kinds& ofLeft,
                         const Kinds& ofRight) const
    {
        requireComparable(right, ofLeft, ofRight);
        if (!node.isOneOf({Op::Equal, Op::In}))
            return;
        const Expression& left = node.operands.front();
        if (right.op == Op::StringLiteral)
            requireAmong(right, right.text, ofLeft, choicesOf(ofLeft));
        else if (left.op == Op::StringLiteral)
            requireAmong(left, left.text, ofRight, choicesOf(ofRight));
    }

    void checkSet(const Expression& node, const Kinds& left) const
    {
        if (!node.constants->numbers.empty())
            requireComparable(node, left, {.numbers = true});
        if (!node.constants->strings.empty())
            requireComparable(node, left, {.text = true});
        const std::vector<std::string> choices = choicesOf(left);
        for (const std::string& text : node.constants->strings)
            requireAmong(node, text, left, choices);
    }

    const ColumnTypes& m_types;
};

/// As in NumPy, a number that is written out takes the type of the column that it meets.
struct ResultType {
    DType dtype = DType::Int64;
    bool isWritten = false;
};

ResultType promoted(ResultType a, ResultType b)
{
    if (a.dtype == DType::String || b.dtype == DType::String)
        return {DType::String};
    const bool isWritten = a.isWritten && b.isWritten;
    if (!isFloat(a.dtype) && !isFloat(b.dtype))
        return {a.dtype == DType::UInt64 || b.dtype == DType::UInt64 ? DType::UInt64 : DType::Int64, isWritten};
    const auto fitsFloat32 = [](ResultType each) {
        return each.isWritten || widthOf(each.dtype) <= (isFloat(each.dtype) ? 4 : 2);
    };
    return {!isWritten && fitsFloat32(a) && fitsFloat32(b) ? DType::Float32 : DType::Float64, isWritten};
}

ResultType resultOf(const Expression& node, const ColumnTypes& types)
{
    const auto ofOperand = [&](std::size_t i) { return resultOf(node.operands[i], types); };
    constexpr ResultType fraction{DType::Float64, true};
    switch (node.op) {
    case Op::NumberLiteral:
        return node.text.find_first_of(".eE") == std::string::npos ? ResultType{DType::Int64, true} : fraction;
    case Op::ColumnName: return {types.contains(node.text) ? types.at(node.text).dtype : DType::Untyped};
    case Op::StringLiteral:
    case Op::FileName:
    case Op::DTypeName: return {DType::String};
    case Op::Hash: return {DType::Float64};
    case Op::Index:
    case Op::Min:
    case Op::Max: return ofOperand(0);
    case Op::Negate:
    case Op::Sum: return promoted(ofOperand(0), ofOperand(0));
    case Op::Mean: return promoted(ofOperand(0), fraction);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Modulo: return promoted(ofOperand(0), ofOperand(1));
    case Op::Divide: return promoted(promoted(ofOperand(0), ofOperand(1)), fraction);
    case Op::If: return promoted(ofOperand(1), ofOperand(node.operands.size() - 1));
    default: return {};
    }
}

} // namespace

DType resultTypeOf(const Expression& root, const ColumnTypes& types)
{
    return resultOf(root, types).dtype;
}

void requireFittingTypes(const Expression& root, const ColumnTypes& types)
{
    TypeChecker(types).kindsOf(root);
}

} // namespace tensorscope
