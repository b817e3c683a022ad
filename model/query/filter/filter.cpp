#include "model/query/filter/filter.h"

#include "model/data/record_adapter.h"
#include "model/data/text.h"
#include "model/data/timestamps.h"
#include "model/query/filter/evaluator.h"
#include "model/query/filter/filter_types.h"
#include "model/query/filter/row_sieve.h"

namespace tensorscope {
namespace {

using Op = Expression::Op;

bool containsOp(const Expression& node, Op op)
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

void addItemColumns(const Expression& node, std::vector<std::string>& names)
{
    if (node.op == Op::ColumnName)
        names.push_back(node.text);
    for (const Expression& operand : std::span(node.operands).first(node.takesWholeLists() ? 0 : node.operands.size()))
        addItemColumns(operand, names);
}

/// Turns a comparison of timestamps with a date into one of seconds.
void compareAsSeconds(Expression& node, const ColumnHints& hints)
{
    const auto isTime = [&hints](const Expression& each) {
        return each.op == Op::ColumnName && hints.contains(each.text) && hints.at(each.text).isTime;
    };
    const auto isText = [](const Expression& each) { return each.op == Op::StringLiteral; };
    if (!node.isComparison() || std::ranges::none_of(node.operands, isTime) ||
        std::ranges::none_of(node.operands, isText))
        return;
    for (Expression& operand : node.operands) {
        if (!isText(operand)) {
            operand = {.op = Op::Seconds, .position = operand.position, .operands = {operand}};
        } else if (const std::optional<Number> seconds = secondsOfDate(operand.text)) {
            operand = {.position = operand.position, .number = *seconds};
        } else {
            throw FilterError(operand.position, R"(write a date as "2026-09-21" or "2026-09-21 14:30")");
        }
    }
}

class FilteredRecordSet final : public RecordAdapter {
public:
    FilteredRecordSet(RecordSetPtr source, Filter filter)
        : RecordAdapter(std::move(source)), m_filter(std::move(filter))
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
        const ScanRequest wider{m_filter.addNeeds(request.columns), request.range,
                                m_filter.usesNumbers() ? std::max(request.order, ScanOrder::Stored) : request.order};
        ScanReport report = RecordAdapter::scan(wider, workOnHits, progress);
        report.intact = hits;
        report.damaged = 0;
        return report;
    }

private:
    Filter m_filter;
};

} // namespace

Filter::Filter(std::string_view text, std::string_view noun) : m_text(text), m_noun(noun)
{
    try {
        m_parsed = parseFilter(text);
    } catch (const FilterError& error) {
        fail(error.position(), error.what());
    }
    if (noun == "filter" && m_parsed.root.op == Op::StringLiteral)
        fail(0, "a string alone holds for every record. To look for it, put it in search()");
}

void Filter::fail(std::size_t position, const std::string& message) const
{
    throw FilterError(position, message, m_noun, m_text);
}

void Filter::requireColumnsAmong(const std::vector<std::string>& known) const
{
    for (std::size_t i = 0; i < columns().size(); ++i) {
        if (const std::string& name = columns()[i]; std::ranges::find(known, name) == known.end())
            fail(m_parsed.columnPositions[i],
                 fmt::format("there is no column \"{}\".{}", name, suggestNearest(name, known)));
    }
}

ColumnChoice Filter::addNeeds(const ColumnChoice& others) const
{
    return containsOp(m_parsed.root, Op::Search) ? ColumnChoice::all() : others.with(columns());
}

std::vector<std::string> Filter::itemColumns() const
{
    std::vector<std::string> names;
    addItemColumns(m_parsed.root, names);
    return names;
}

std::optional<std::string> Filter::soleColumn() const
{
    return m_parsed.root.op == Op::ColumnName ? std::optional(m_parsed.root.text) : std::nullopt;
}

DType Filter::resultType(const ColumnTypes& types) const
{
    return resultTypeOf(m_parsed.root, types);
}

bool Filter::usesMarks() const
{
    return containsOp(m_parsed.root, Op::Marked);
}

void Filter::bindMarks(const RowSet& marked)
{
    forEachNode(m_parsed.root, [&marked](Expression& node) {
        if (node.op == Op::Marked)
            node.records = marked;
    });
}

bool Filter::usesFindings() const
{
    return containsOp(m_parsed.root, Op::InFinding);
}

Filter Filter::ofRecords(RowSet records)
{
    Filter filter("row() in ()");
    filter.m_parsed.root.records = std::move(records);
    return filter;
}

void Filter::requireTypes(const ColumnTypes& types) const
try {
    requireFittingTypes(m_parsed.root, types);
} catch (const FilterError& error) {
    fail(error.position(), error.what());
}

bool Filter::fitsTypes(const ColumnTypes& types) const
try {
    requireTypes(types);
    return true;
} catch (const FilterError&) {
    return false;
}

void Filter::bindNames(const ColumnHints& hints)
try {
    forEachNode(m_parsed.root, [&hints](Expression& node) {
        if (const auto hint = hints.find(node.text); node.op == Op::ColumnName && hint != hints.end())
            node.names = hint->second.names;
        if (node.op == Op::Search)
            node.hints = std::make_shared<const ColumnHints>(hints);
        compareAsSeconds(node, hints);
    });
} catch (const FilterError& error) {
    fail(error.position(), error.what());
}

void Filter::bindFindings(const std::function<RowSet(const FindingQuery&)>& recordsOf)
{
    forEachNode(m_parsed.root, [this, &recordsOf](Expression& node) {
        try {
            if (node.finding)
                node.records = recordsOf(*node.finding);
        } catch (const Error& error) {
            fail(node.position, error.what());
        }
    });
}

bool Filter::usesNumbers() const
{
    return usesFindings() || usesMarks() || containsOp(m_parsed.root, Op::RowNumber) ||
           containsOp(m_parsed.root, Op::InRecords);
}

std::vector<Row> Filter::select(const Batch& batch, const Progress& progress, std::span<const RecordFile> files) const
{
    return siftRows(m_parsed, batch, files, progress);
}

void Filter::evaluate(const Batch& batch, const Progress& progress, std::span<const RecordFile> files,
                      const std::function<void(Row, const ValueList&)>& take) const
{
    Evaluator evaluator(m_parsed, batch, files, progress);
    for (Row row = 0; row < batch.size(); ++row) {
        if (batch.records[row].damaged)
            continue;
        evaluator.moveTo(row);
        take(row, evaluator.valueOf(m_parsed.root));
    }
}

std::string pointAtError(const FilterError& error)
{
    const std::string_view text = error.text();
    const std::size_t column = toUtf32(printable(text.substr(0, error.position()))).size();
    return fmt::format("The {} has a mistake at position {}: {}\n  {}\n  {:>{}}", error.noun(), column + 1,
                       printable(error.what()), printable(text), "^", column + 1);
}

RecordSetPtr filterRecords(RecordSetPtr records, Filter filter)
{
    return std::make_shared<FilteredRecordSet>(std::move(records), std::move(filter));
}

} // namespace tensorscope
