#pragma once

#include "model/data/number.h"
#include "model/data/record_set.h"
#include "model/data/row_set.h"

#include <absl/container/flat_hash_set.h>

namespace re2 {
class RE2;
}

namespace tensorscope {

/// The values of a long list after "in".
struct ConstantSet {
    std::vector<Number> numbers; ///< Sorted.
    absl::flat_hash_set<std::string> strings;
};

/// What a call of finding() asks for.
struct FindingQuery {
    std::string id;
    std::vector<std::string> columns;
    std::string among; ///< A filter for the records to check; empty for all.
};

/// A node of a parsed filter.
struct Expression {
    // clang-format off
    enum class Op : std::uint8_t {
        NumberLiteral, StringLiteral, ColumnName, RowNumber, FileName, InFinding, InRecords, Marked, Search,
        Negate, Add, Subtract, Multiply, Divide, Modulo, Size, IsNan, IsInf, Seconds, If,
        Equal, Less, LessOrEqual, Greater, GreaterOrEqual, In, InSet, Matches, Not, And, Or,
        Index, Length, Min, Max, Sum, Mean, DTypeName, Missing, Any, All, Hash,
    };
    // clang-format on

    Op op = Op::NumberLiteral;
    std::size_t position = 0; ///< In the filter's text.
    std::vector<Expression> operands;
    Number number = 0;
    std::string text;                     ///< A string, a column's name, or a number as it was written.
    std::size_t column = 0;               ///< Position among the filter's columns.
    std::shared_ptr<const IdNames> names; ///< Of a column's ids.
    std::shared_ptr<const re2::RE2> pattern;
    std::shared_ptr<const ConstantSet> constants;
    std::shared_ptr<const FindingQuery> finding;
    std::optional<RowSet> records;            ///< Of a finding, the marked ones, or listed after "row() in".
    std::shared_ptr<const ColumnHints> hints; ///< For a search, which also looks into the names of ids.

    bool isOneOf(std::initializer_list<Op> ops) const { return std::ranges::find(ops, op) != ops.end(); }
    /// Of its first operand with each of the others.
    bool isComparison() const
    {
        return isOneOf({Op::Equal, Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual, Op::In});
    }
    bool isLogical() const { return isOneOf({Op::Not, Op::And, Op::Or}); }
    /// Such a node is the same at every position of any() and all().
    bool takesWholeLists() const
    {
        return isOneOf({Op::Index, Op::Length, Op::Min, Op::Max, Op::Sum, Op::Mean, Op::DTypeName, Op::Missing, Op::Any,
                        Op::All, Op::Hash});
    }
};

} // namespace tensorscope
