#include "model/query/computed_columns.h"

#include "model/data/notation.h"
#include "model/data/record_adapter.h"

namespace tensorscope {
namespace {

bool areSameCells(const std::optional<Array>& a, const std::optional<Array>& b)
{
    if (!a || !b)
        return !a && !b;
    if (a->layout.shape != b->layout.shape || a->layout.splits != b->layout.splits)
        return false;
    if (a->dtype() != b->dtype()) { // An Example has one type for all integers.
        std::uint64_t overflows = 0;
        return isInteger(a->dtype()) && isInteger(b->dtype()) &&
               convertArray(*a, DType::Int64, overflows).values.bytes() ==
                   convertArray(*b, DType::Int64, overflows).values.bytes();
    }
    return isNumeric(a->dtype()) ? a->values.bytes() == b->values.bytes()
                                 : std::ranges::equal(a->values.strings(), b->values.strings());
}

/// The type of the column, unless this value is of a kind that it cannot hold.
DType typeForNumbers(const ValueList& value, DType usual)
{
    if (isFloat(usual))
        return widthOf(usual) <= 4 ? DType::Float32 : DType::Float64;
    if (std::ranges::all_of(value.computed, &Number::isInteger) && !isFloat(value.stored.dtype))
        return usual == DType::UInt64 ? usual : DType::Int64;
    return value.floatType() == DType::Float32 ? DType::Float32 : DType::Float64;
}

ScanReport scanComputed(const RecordSet& source, const ComputedColumn& column, ScanRequest request,
                        const BatchWork& work, Progress& progress)
{
    const ColumnChoice asked = request.columns;
    if (!asked.includes(column.name()))
        return source.scan(request, work, progress);
    request.columns = column.needsFor(asked);
    request.order = std::max(request.order, column.usesNumbers() ? ScanOrder::Stored : ScanOrder::Any);
    return source.scan(
        request, [&](const Batch& batch) { return work(column.addedTo(batch, asked, source.info(), progress)); },
        progress);
}

class ComputedRecordSet final : public RecordAdapter {
public:
    ComputedRecordSet(const RecordSetPtr& source, ComputedColumn column)
        : RecordAdapter(source), m_plain(*source), m_column(std::move(column))
    {
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return scanComputed(m_plain, m_column, request, work, progress);
    }

private:
    const RecordSet& m_plain;
    ComputedColumn m_column;
};

class AssignedRecordSet final : public IndexedRecordSet {
public:
    AssignedRecordSet(IndexedRecordsPtr source, ComputedColumn column, const std::vector<std::string>& warnings)
        : m_source(std::move(source)), m_column(std::move(column)), m_info(m_source->info())
    {
        m_info.assignedColumns.push_back(m_column.name());
        m_info.payloadStandsAlone &= m_info.payload.ends_with("Example");
        m_info.messageJson = nullptr;
        std::ranges::copy(warnings, std::back_inserter(m_info.warnings));
    }

    const RecordSetInfo& info() const override { return m_info; }
    IndexState indexState() const override { return m_source->indexState(); }
    ScanReport buildIndex(Progress& progress) const override { return m_source->buildIndex(progress); }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        if (!columns.includes(m_column.name()))
            return m_source->read(numbers, columns, visit, progress);
        const auto visitComputed = [&](const Batch& batch) {
            visit(m_column.addedTo(batch, columns, m_info, progress));
        };
        m_source->read(numbers, m_column.needsFor(columns), visitComputed, progress);
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        return scanComputed(*m_source, m_column, request, work, progress);
    }

private:
    IndexedRecordsPtr m_source;
    ComputedColumn m_column;
    RecordSetInfo m_info;
};

} // namespace

ComputedColumn::ComputedColumn(const Assignment& assignment, ExpressionBinder& binder)
    : m_name(assignment.column), m_expression(assignment.expression, "expression"),
      m_dtype(m_expression.resultType(binder.bind({&m_expression})))
{
}

ColumnChoice ComputedColumn::needsFor(const ColumnChoice& columns) const
{
    return m_expression.addNeeds(columns);
}

DType ComputedColumn::convert(const ValueList& value, RecordNumber number, Buffer& items) const
{
    const DType dtype = typeForNumbers(value, m_dtype);
    withWorkingType(dtype, [&]<typename T>(T) {
        for (std::size_t i = 0; i < value.size(); ++i) {
            const Number exact = value.number(i);
            const auto item = static_cast<T>(exact);
            if (std::is_integral_v<T> ? Number(item) != exact : exact.isFinite() && !Number(item).isFinite())
                throw Error("\"{}\" comes to {} in record {}, which {} cannot hold.", m_name,
                            static_cast<double>(exact), number, dtypeName(dtype));
            items.append(bytesOf(item));
        }
    });
    return dtype;
}

/// Where it has a value for each item of a source, it is arranged as that is. Without values it is absent, unless a
/// source is an empty list.
std::optional<Array> ComputedColumn::cellOf(const ValueList& value, std::span<const Batch> sources, Row row,
                                            RecordNumber number, Buffer& items) const
{
    std::optional<Array> model;
    int bestFit = -1;
    for (const Batch& source : sources) {
        std::optional<Array> cell =
            source.columns.empty() ? std::nullopt : source.cell(source.columns.front()->name(), row);
        if (!cell || cell->values.size != value.size())
            continue;
        const bool isArranged = cell->layout.shape.size() != 1 || !cell->layout.splits.empty();
        const bool isPassedOn = value.size() > 0 && cell->values.data == value.stored.data;
        const int fit = isPassedOn ? 3 : source.columns.front()->name() == m_name ? 2 : isArranged ? 1 : 0;
        if (fit > bestFit) {
            bestFit = fit;
            model = std::move(cell);
        }
    }
    if (value.size() == 0 && !model)
        return std::nullopt;
    Array cell{value.stored, model ? model->layout : Layout::list(value.size())};
    if (value.size() == 0) {
        cell.values = {model->dtype() == DType::Untyped ? DType::Untyped : m_dtype};
    } else if (value.text) {
        items.append(bytesOf(*value.text));
        cell.values = {DType::String, items.data(), 1};
    } else if (value.hasNumbers() && value.stored.dtype != m_dtype) {
        const DType dtype = convert(value, number, items);
        cell.values = {dtype, items.data(), value.size()};
    }
    return cell;
}

Batch ComputedColumn::addedTo(Batch batch, const ColumnChoice& columns, const RecordSetInfo& info,
                              const Progress& progress) const
{
    const Batch before = batch.only(m_name);
    std::vector<Batch> sources;
    for (const std::string& name : m_expression.itemColumns())
        sources.push_back(batch.only(name));
    std::map<DType, std::shared_ptr<Column>> results;
    Buffer items;
    m_expression.evaluate(batch, progress, info.files, [&](Row row, const ValueList& value) {
        items.clear();
        const std::optional<Array> cell = cellOf(value, sources, row, batch.records[row].number, items);
        batch.records[row].isAltered |= !areSameCells(cell, before.cell(m_name, row));
        if (!cell)
            return;
        std::shared_ptr<Column>& column = results[cell->dtype()];
        if (!column)
            column = std::make_shared<Column>(ColumnKey{m_name, cell->dtype()});
        column->addCell(row, *cell);
    });
    std::erase_if(batch.columns, [this](const auto& column) { return column->name() == m_name; });
    for (const auto& [dtype, column] : results)
        batch.columns.push_back(column);
    columns.applyTo(batch);
    return batch;
}

RecordSetPtr computeColumn(const RecordSetPtr& records, ComputedColumn column)
{
    return std::make_shared<ComputedRecordSet>(records, std::move(column));
}

IndexedRecordsPtr assignColumn(IndexedRecordsPtr records, ComputedColumn column,
                               const std::vector<std::string>& warnings)
{
    return std::make_shared<AssignedRecordSet>(std::move(records), std::move(column), warnings);
}

} // namespace tensorscope
