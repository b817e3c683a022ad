#include "model/query/filter/filter.h"

#include "model/data/record_view.h"
#include "model/data/text.h"
#include "model/query/filter/filter_types.h"
#include "model/query/filter/row_sieve.h"

namespace tensorscope {
namespace {

bool containsOp(const Expression& node, Expression::Op op)
{
    return node.op == op ||
           std::ranges::any_of(node.operands, [op](const Expression& operand) { return containsOp(operand, op); });
}

void forEachNode(Expression& node, const std::function<void(Expression&)>& visit)
{
    for (Expression& operand : node.operands)
        forEachNode(operand, visit);
    visit(node);
}

class FilteredRecordSet final : public RecordView {
public:
    FilteredRecordSet(RecordSetPtr source, Filter filter) : RecordView(std::move(source)), m_filter(std::move(filter))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        std::atomic<std::uint64_t> hits = 0;
        const auto workOnHits = [&](const Batch& batch) {
            const std::vector<Row> rows = m_filter.select(batch, progress, info().files);
            hits += rows.size();
            Batch asked = batch;
            request.columns.applyTo(asked);
            return rows.empty() ? InOrder() : work(asked.take(rows));
        };
        const ScanRequest wider{request.columns.with(m_filter.columns()), request.range,
                                request.ordered || m_filter.usesNumbers()};
        ScanReport report = RecordView::scan(wider, workOnHits, progress);
        report.intact = hits;
        report.damaged = 0;
        return report;
    }

private:
    Filter m_filter;
};

} // namespace

Filter::Filter(std::string_view text) : m_parsed(parseFilter(text)) {}

void Filter::requireColumnsAmong(const std::vector<std::string>& known) const
{
    for (std::size_t i = 0; i < columns().size(); ++i) {
        if (const std::string& name = columns()[i]; std::ranges::find(known, name) == known.end())
            throw FilterError(m_parsed.columnPositions[i],
                              fmt::format("there is no column \"{}\".{}", name, suggestNearest(name, known)));
    }
}

bool Filter::usesFindings() const
{
    return containsOp(m_parsed.root, Expression::Op::InFinding);
}

Filter Filter::ofRecords(RowSet records)
{
    Filter filter("row() in ()");
    filter.m_parsed.root.records = std::move(records);
    return filter;
}

void Filter::requireTypes(const ColumnTypes& types) const
{
    requireFittingTypes(m_parsed.root, types);
}

bool Filter::fitsTypes(const ColumnTypes& types) const
try {
    requireTypes(types);
    return true;
} catch (const FilterError&) {
    return false;
}

void Filter::bindNames(const ColumnHints& hints)
{
    forEachNode(m_parsed.root, [&hints](Expression& node) {
        if (const auto hint = hints.find(node.text); node.op == Expression::Op::ColumnName && hint != hints.end())
            node.names = hint->second.names;
    });
}

void Filter::bindFindings(const std::function<RowSet(const FindingQuery&)>& recordsOf)
{
    forEachNode(m_parsed.root, [&recordsOf](Expression& node) {
        try {
            if (node.finding)
                node.records = recordsOf(*node.finding);
        } catch (const Error& error) {
            throw FilterError(node.position, error.what());
        }
    });
}

bool Filter::usesNumbers() const
{
    return usesFindings() || containsOp(m_parsed.root, Expression::Op::RowNumber) ||
           containsOp(m_parsed.root, Expression::Op::InRecords);
}

std::vector<Row> Filter::select(const Batch& batch, const Progress& progress, std::span<const RecordFile> files) const
{
    return siftRows(m_parsed, batch, files, progress);
}

std::string pointAtError(std::string_view text, const FilterError& error)
{
    const std::size_t column = toUtf32(printable(text.substr(0, error.position()))).size();
    return fmt::format("The filter has a mistake at position {}: {}\n  {}\n  {:>{}}", column + 1,
                       printable(error.what()), printable(text), "^", column + 1);
}

RecordSetPtr filterRecords(RecordSetPtr records, Filter filter)
{
    return std::make_shared<FilteredRecordSet>(std::move(records), std::move(filter));
}

} // namespace tensorscope
