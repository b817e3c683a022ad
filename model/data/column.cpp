#include "model/data/column.h"

namespace tensorscope {

std::optional<std::size_t> Column::cellOf(Row row) const
{
    if (row < m_cells.size() && m_cells[row].row == row)
        return row;
    const auto found = std::ranges::lower_bound(m_cells, row, {}, &Cell::row);
    if (found == m_cells.end() || found->row != row)
        return std::nullopt;
    return found - m_cells.begin();
}

Array Column::array(std::size_t cell) const
{
    const Values items = values(cell);
    return {items, isFlat() ? Layout::list(items.size) : m_layouts[cell], nullptr};
}

bool Column::hasOneItemPerCell() const
{
    std::size_t mismatch = 0;
    std::size_t expected = 0;
    for (const Cell& cell : m_cells)
        mismatch |= cell.end ^ (expected += m_width);
    return mismatch == 0;
}

void Column::endCell(Row row, Layout layout)
{
    completeLayouts();
    m_cells.push_back({row, m_items.size()});
    m_layouts.push_back(std::move(layout));
}

void Column::addCell(Row row, const Array& array)
{
    m_items.append(array.values.bytes());
    const Layout& layout = array.layout;
    if (layout.shape.size() == 1 && layout.splits.empty() && !layout.sparse)
        endCell(row);
    else
        endCell(row, layout);
}

void Column::dropRow(Row row)
{
    if (endsWith(row)) {
        m_cells.pop_back();
        if (!isFlat())
            m_layouts.pop_back();
    }
    m_items.resize(beginOf(m_cells.size()));
}

void Column::clear()
{
    m_items.clear();
    m_cells.clear();
    m_layouts.clear();
}

void Column::completeLayouts()
{
    while (m_layouts.size() < m_cells.size())
        m_layouts.push_back(Layout::list(values(m_layouts.size()).size));
}

} // namespace tensorscope
