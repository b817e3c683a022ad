#include "model/query/step_batches.h"

namespace tensorscope {
namespace {

std::size_t bytesOfCell(const Array& cell)
{
    std::size_t bytes = cell.values.bytes().size();
    if (cell.dtype() == DType::String) {
        for (const std::string_view string : cell.values.strings())
            bytes += string.size();
    }
    return bytes;
}

/// The columns of a batch that is being filled, a stretch of rows at a time.
class StepColumns {
public:
    explicit StepColumns(Batch& batch) : m_batch(batch) {}

    void addCell(const std::string& name, Row row, const Array& cell)
    {
        if (!m_last || m_last->dtype() != cell.dtype() || m_last->name() != name) {
            std::shared_ptr<Column>& column = m_byKey[{name, cell.dtype()}];
            if (!column)
                m_batch.columns.push_back(column = std::make_shared<Column>(ColumnKey{name, cell.dtype()}));
            m_last = column.get();
        }
        m_last->addCell(row, cell);
    }

    /// From `row` on, steps `first` up to but not including `end`.
    void addList(const NamedArray& list, bool hasOtherTypes, Row row, std::size_t first, std::size_t end)
    {
        for (std::size_t step = first; step < std::min(end, list.array.rowCount()); ++step, ++row) {
            // Where a feature list changes its type, each type has an empty step for those of the others.
            if (const Array cell = list.array.row(step); cell.values.size > 0 || !hasOtherTypes)
                addCell(list.name, row, cell);
        }
        m_batch.owners.push_back(list.array.owner);
    }

    void addNumber(std::string_view name, Row row, std::uint64_t number)
    {
        addCell(std::string(name), row, {{DType::Int64, bytesOf(number).data(), 1}});
    }

private:
    Batch& m_batch;
    std::map<ColumnKey, std::shared_ptr<Column>> m_byKey;
    Column* m_last = nullptr;
};

} // namespace

std::vector<NamedArray> StepBatches::chosenOf(const std::vector<NamedArray>& cells) const
{
    std::vector<NamedArray> chosen;
    for (const auto& [name, array] : cells) {
        // Those that already end in "_" gain one too, so that no two meet.
        const std::string_view stem = std::string_view(name).substr(0, name.find_last_not_of('_') + 1);
        const bool givesWay = stem == recordNumberColumn || stem == stepNumberColumn;
        if (const std::string shown = givesWay ? name + '_' : name; m_columns.includes(shown))
            chosen.push_back({shown, array});
    }
    return chosen;
}

void StepBatches::add(const Batch& batch, Row row, const Steps& steps, Wanted wanted)
{
    if (wanted.first >= wanted.end)
        return;
    RecordOrigin origin = batch.records[row];
    origin.payload = {};
    m_pieces.push_back(
        {origin, origin.damaged ? batch.damageOf(row) : "", chosenOf(steps.lists), chosenOf(steps.others), wanted});
}

void StepBatches::detach()
{
    for (Piece& piece : m_pieces) {
        for (std::vector<NamedArray>* cells : {&piece.lists, &piece.repeated}) {
            for (NamedArray& cell : *cells)
                cell.array = cell.array.detached();
        }
    }
}

Batch StepBatches::take()
{
    Batch batch;
    StepColumns columns(batch);
    std::size_t bytes = 0;
    while (!m_pieces.empty() && bytes < maxExpandedBytes) {
        Piece& piece = m_pieces.front();
        std::size_t bytesPerRow = sizeof(Layout) * (2 + piece.lists.size());
        for (const NamedArray& cell : piece.repeated)
            bytesPerRow += bytesOfCell(cell.array);
        const std::size_t first = piece.wanted.first;
        const std::size_t end = std::min(piece.wanted.end, first + 1 + (maxExpandedBytes - bytes) / bytesPerRow);
        bytes += (end - first) * bytesPerRow;

        const Row firstRow = batch.size();
        for (std::size_t step = first; step < end; ++step) {
            RecordOrigin& origin = batch.records.emplace_back(piece.origin);
            origin.number = piece.wanted.firstRow + step;
            if (origin.damaged)
                batch.problems.push_back({.record = origin.number, .message = piece.damage});
        }
        for (const std::string_view name : {recordNumberColumn, stepNumberColumn}) {
            for (Row row = firstRow; row < batch.size() && m_columns.includes(name) && !piece.origin.damaged; ++row)
                columns.addNumber(name, row, name == recordNumberColumn ? piece.origin.number : first + row - firstRow);
        }
        for (const NamedArray& list : piece.lists)
            columns.addList(list, std::ranges::count(piece.lists, list.name, &NamedArray::name) > 1, firstRow, first,
                            end);
        for (const auto& [name, cell] : piece.repeated) {
            for (Row row = firstRow; row < batch.size(); ++row)
                columns.addCell(name, row, cell);
            batch.owners.push_back(cell.owner);
        }

        piece.wanted.first = end;
        if (end == piece.wanted.end)
            m_pieces.pop_front();
    }
    return batch;
}

} // namespace tensorscope
