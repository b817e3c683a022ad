#include "model/query/filter/filter.h"

#include "model/data/record_view.h"
#include "model/data/text.h"
#include "model/query/filter/evaluator.h"

namespace tensorscope {
namespace {

bool containsOp(const Expression& node, Expression::Op op)
{
    return node.op == op ||
           std::ranges::any_of(node.operands, [op](const Expression& operand) { return containsOp(operand, op); });
}

void bindFindings(Expression& node, const std::vector<Finding>& findings)
{
    for (Expression& operand : node.operands)
        bindFindings(operand, findings);
    if (node.op != Expression::Op::InFinding)
        return;
    node.records = {};
    for (const Finding& finding : findings) {
        if (finding.id == node.text && (node.operands.empty() || node.operands.front().text == finding.column))
            node.records.add(finding.records);
    }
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
            const std::vector<Row> rows = m_filter.select(batch, info().files);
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

void Filter::bind(const std::vector<Finding>& findings)
{
    bindFindings(m_parsed.root, findings);
}

bool Filter::usesNumbers() const
{
    return usesFindings() || containsOp(m_parsed.root, Expression::Op::RowNumber) ||
           containsOp(m_parsed.root, Expression::Op::InRecords);
}

std::vector<Row> Filter::select(const Batch& batch, std::span<const RecordFile> files) const
{
    return evaluateFilter(m_parsed, batch, files);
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
