#include "model/query/filter/row_sieve.h"

#include "model/query/filter/evaluator.h"
#include "model/query/filter/item_comparison.h"

namespace tensorscope {
namespace {

using Op = Expression::Op;

/// Narrows a batch's rows a condition at a time, so that the usual conditions never look at one row by itself.
struct RowSieve {
    const ParsedFilter& filter;
    const Batch& batch;
    std::span<const RecordFile> files;
    const Progress& progress;

    Mask passing(const Expression& node, Mask rows) const
    {
        progress.throwIfCancelled();
        if (node.op == Op::And) {
            for (const Expression& operand : node.operands)
                rows = passing(operand, std::move(rows));
            return rows;
        }
        if (node.op == Op::Not)
            return failingAll(node.operands, std::move(rows));
        if (node.op == Op::Or) {
            combineMasks(rows, failingAll(node.operands, rows), std::bit_xor());
            return rows;
        }
        const Expression& test = node.isOneOf({Op::Any, Op::All}) ? node.operands.front() : node;
        if (const std::optional<std::size_t> column = soleComparedColumn(test)) {
            combineMasks(rows, passingByItems(test, filter.columns[*column], node.op == Op::All), std::bit_and());
            return rows;
        }
        return passingOneByOne(node, std::move(rows));
    }

    Mask failingAll(std::span<const Expression> conditions, Mask rows) const
    {
        for (const Expression& condition : conditions)
            combineMasks(rows, passing(condition, rows), std::bit_xor());
        return rows;
    }

    Mask passingOneByOne(const Expression& node, Mask rows) const
    {
        Evaluator evaluator(filter, batch, files, progress);
        for (Row row = 0; row < batch.size(); ++row) {
            if (rows[row]) {
                evaluator.moveTo(row);
                rows[row] = evaluator.holds(node);
            }
        }
        return rows;
    }

    /// A row is decided by one item that passes, or with `forAll` by one that fails.
    Mask passingByItems(const Expression& test, const std::string& name, bool forAll) const
    {
        const char deciding = forAll ? 0 : 1;
        Mask rows(batch.size(), forAll);
        const Batch named = batch.only(name);
        for (const auto& column : named.columns) {
            const Mask items = testItems(test, column->values(), progress);
            const std::string_view marks(reinterpret_cast<const char*>(items.data()), items.size());
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                const std::string_view own = marks.substr(column->firstItemOf(cell), column->values(cell).size);
                const bool isDecided =
                    own.size() == 1 ? own[0] == deciding : own.find(deciding) != std::string_view::npos;
                rows[column->rowOf(cell)] = isDecided != forAll;
            }
        }
        return rows;
    }
};

} // namespace

std::vector<Row> siftRows(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files,
                          const Progress& progress)
{
    Mask intact(batch.size());
    std::ranges::transform(batch.records, intact.begin(), std::not_fn(&RecordOrigin::damaged));
    const Mask hits = RowSieve{filter, batch, files, progress}.passing(filter.root, std::move(intact));
    std::vector<Row> rows;
    for (Row row = 0; row < batch.size(); ++row) {
        if (hits[row])
            rows.push_back(row);
    }
    return rows;
}

} // namespace tensorscope
