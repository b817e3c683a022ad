#pragma once

#include "model/data/numbers.h"
#include "model/data/row_set.h"

#include <vector>

namespace re2 {
class RE2;
}

namespace tensorscope {

/// A node of a parsed filter.
struct Expression {
    // clang-format off
    enum class Op : std::uint8_t {
        NumberLiteral, StringLiteral, ColumnName, RowNumber, FileName, InFinding, InRecords,
        Negate, Add, Subtract, Multiply, Divide, Modulo, Size, IsNan, IsInf, // Item by item.
        Equal, Less, LessOrEqual, Greater, GreaterOrEqual, In, Matches, Not, And, Or,
        Index, Length, Min, Max, Sum, Mean, DTypeName, Missing, Any, All, // Of a whole list.
    };
    // clang-format on

    Op op = Op::NumberLiteral;
    std::vector<Expression> operands;

    Number number = 0;
    double nearestDouble = 0; ///< Rounded once from the text, not again from `number`.
    std::string text;         ///< A string, a column's name or a finding's id.
    std::size_t column = 0;   ///< Position among the filter's columns.
    std::shared_ptr<const re2::RE2> pattern;
    RowSet records; ///< Of a finding, or listed after "row() in".

    bool isComparison() const { return op >= Op::Equal && op <= Op::In; }
    bool isLogical() const { return op >= Op::Not && op <= Op::Or; }
    bool takesWholeLists() const { return op >= Op::Index; }
};

} // namespace tensorscope
