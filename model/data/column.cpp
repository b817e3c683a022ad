#include "model/data/column.h"

#include "model/data/text.h"
#include "model/io/error.h"

namespace tensorscope {

void refuseColumn(std::string_view name)
{
    throw Error({ErrorCode::TooManyColumns}, "The column \"{}\" is past the limit of {} different columns.",
                printable(name, 200), grouped(maxColumns));
}

bool isWithin(std::string_view column, std::string_view group)
{
    if (group.empty() || group.ends_with('/') || column.size() <= group.size())
        return column.starts_with(group);
    return column.starts_with(group) && column[group.size()] == '/';
}

std::optional<std::size_t> Column::cellOf(Row row) const
{
    if (row < m_rows.size() && m_rows[row] == row)
        return row;
    const auto found = std::ranges::lower_bound(m_rows, row);
    if (found == m_rows.end() || *found != row)
        return std::nullopt;
    return found - m_rows.begin();
}

Array Column::array(std::size_t cell) const
{
    const Values items = values(cell);
    return {items, isFlat() ? Layout::list(items.size) : m_layouts[cell], nullptr};
}

void Column::endCell(Row row, Layout layout)
{
    completeLayouts();
    m_layouts.push_back(std::move(layout));
    m_rows.push_back(row);
    noteEnd();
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
        m_rows.pop_back();
        if (!isScalar())
            m_ends.pop_back();
        if (!isFlat())
            m_layouts.pop_back();
    }
    m_items.resize(firstItemOf(m_rows.size()) * m_width);
}

void Column::clear()
{
    m_items.clear();
    m_rows.clear();
    m_ends.clear();
    m_layouts.clear();
}

void Column::noteEnd()
{
    while (m_ends.size() + 1 < m_rows.size())
        m_ends.push_back(m_ends.size() + 1);
    m_ends.push_back(m_items.size() >> std::countr_zero(m_width));
    if (!isFlat())
        completeLayouts();
}

void Column::completeLayouts()
{
    while (m_layouts.size() < m_rows.size())
        m_layouts.push_back(Layout::list(values(m_layouts.size()).size));
}

} // namespace tensorscope
