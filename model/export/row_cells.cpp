#include "model/export/row_cells.h"

#include "model/data/notation.h"

namespace tensorscope {

RowCells::RowCells(std::vector<const Column*> columns, Row rowCount)
    : m_columns(std::move(columns)), m_index(m_columns, rowCount)
{
    for (std::uint32_t i = 0; i < m_columns.size(); ++i)
        m_nameOf.push_back(i > 0 && m_columns[i]->name() == m_columns[i - 1]->name() ? m_nameOf.back() : i);
}

void RowCells::appendJson(Buffer& out, Cells cells) const
{
    const Column& column = *m_columns[cells.front().column];
    if (column.isFlat())
        return notation::appendList(out, values(cells.front()));
    if (cells.size() == 1 || column.layout(cells.front().cell).splits.empty())
        return notation::appendArray(out, array(cells.front()));
    out.append('[');
    const std::size_t start = out.size();
    for (const Values step : steps(cells)) {
        if (out.size() > start)
            out.append(", ");
        notation::appendList(out, step);
    }
    out.append(']');
}

std::vector<Values> RowCells::steps(Cells cells) const
{
    std::vector<Values> all;
    for (const RowIndex::Cell cell : cells) {
        const std::vector<std::int64_t>& splits = m_columns[cell.column]->layout(cell.cell).splits.front();
        all.resize(splits.size() - 1, values(cell).slice(0, 0));
        for (std::size_t step = 0; step < all.size(); ++step) {
            if (splits[step + 1] > splits[step])
                all[step] = values(cell).slice(splits[step], splits[step + 1] - splits[step]);
        }
    }
    return all;
}

InOrder writeLater(Sink& sink, Buffer bytes)
{
    return [&sink, bytes = std::make_shared<Buffer>(std::move(bytes))] {
        sink.write(bytes->view());
        return true;
    };
}

} // namespace tensorscope
