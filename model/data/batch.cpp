#include "model/data/batch.h"

#include "model/io/path.h"

#include <numeric>

namespace tensorscope {

Row Batch::intactCount() const
{
    return static_cast<Row>(std::ranges::count(records, false, &RecordOrigin::damaged));
}

std::string Batch::damageOf(Row row) const
{
    const auto problem = std::ranges::find(problems, std::optional(records[row].number), &Problem::record);
    return problem == problems.end() ? std::string() : problem->message;
}

const Column* Batch::find(std::string_view name) const
{
    const auto found = std::ranges::find(columns, name, &Column::name);
    return found == columns.end() ? nullptr : found->get();
}

std::optional<Array> Batch::cell(std::string_view name, Row row) const
{
    for (const auto& column : columns) {
        if (column->name() != name)
            continue;
        if (const auto found = column->cellOf(row))
            return column->array(*found);
    }
    return std::nullopt;
}

Batch Batch::only(std::string_view name) const
{
    Batch part;
    std::ranges::copy_if(columns, std::back_inserter(part.columns),
                         [name](const auto& column) { return column->name() == name; });
    return part;
}

Batch Batch::take(std::span<const Row> rows) const
{
    if (rows.size() == records.size())
        return *this;
    constexpr Row dropped = ~Row{0};
    Batch taken{.owners = owners};
    std::vector<Row> newRows(records.size(), dropped);
    for (const Row row : rows) {
        newRows[row] = taken.size();
        taken.records.push_back(records[row]);
    }
    for (const auto& column : columns) {
        std::shared_ptr<Column> kept;
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
            const Row row = newRows[column->rowOf(cell)];
            if (row == dropped)
                continue;
            if (!kept)
                taken.columns.push_back(kept = std::make_shared<Column>(column->key()));
            kept->addCell(row, column->array(cell));
        }
    }
    return taken;
}

std::vector<NamedArray> cellsOf(const Batch& batch, Row row)
{
    std::vector<NamedArray> cells;
    for (const auto& column : batch.columns) {
        if (const auto cell = column->cellOf(row))
            cells.push_back({column->name(), column->array(*cell)});
    }
    return cells;
}

RowIndex::RowIndex(std::span<const Column* const> columns, Row rowCount) : m_starts(rowCount + 2)
{
    // A counting sort. The counts sit two places on, so that filling leaves each row's start at its own place.
    for (const Column* column : columns) {
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell)
            ++m_starts[column->rowOf(cell) + 2];
    }
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    m_cells.resize(m_starts.back());
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
        for (std::uint32_t cell = 0; cell < columns[column]->cellCount(); ++cell)
            m_cells[m_starts[columns[column]->rowOf(cell) + 1]++] = {column, cell};
    }
}

Record Record::copyOf(const Batch& batch, Row row)
{
    Record record{.origin = batch.records[row]};
    record.payload = std::make_shared<const std::string>(record.origin.payload);
    record.origin.payload = *record.payload;
    record.cells = cellsOf(batch, row);
    for (NamedArray& cell : record.cells)
        cell.array = cell.array.detached();
    std::ranges::stable_sort(record.cells, naturalLess, &NamedArray::name);
    record.damage = batch.damageOf(row);
    return record;
}

const Array* Record::find(std::string_view name) const
{
    const auto found = std::ranges::find(cells, name, &NamedArray::name);
    return found == cells.end() ? nullptr : &found->array;
}

CellLookup Record::lookup() const
{
    return [this](std::string_view name) {
        const Array* cell = find(name);
        return cell ? std::optional(*cell) : std::nullopt;
    };
}

} // namespace tensorscope
