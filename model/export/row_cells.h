#pragma once

#include "model/analysis/records/column_order.h"
#include "model/io/sink.h"

namespace tensorscope {

/// A batch row by row, for the formats that write records one after another.
class RowCells {
public:
    /// The cells of one name in one row. There are several only for a feature list whose steps differ in type.
    using Cells = std::span<const RowIndex::Cell>;

    /// Columns of one name must be next to one another.
    RowCells(std::vector<const Column*> columns, Row rowCount);

    const std::vector<const Column*>& columns() const { return m_columns; }
    Values values(RowIndex::Cell cell) const { return m_columns[cell.column]->values(cell.cell); }
    Array array(RowIndex::Cell cell) const { return m_columns[cell.column]->array(cell.cell); }

    template <typename Visit>
    void forEachName(Row row, Visit visit) const
    {
        for (Cells rest = m_index[row]; !rest.empty();) {
            std::size_t count = 1;
            while (count < rest.size() && m_nameOf[rest[count].column] == m_nameOf[rest.front().column])
                ++count;
            visit(rest.first(count));
            rest = rest.subspan(count);
        }
    }

    void appendJson(Buffer& out, Cells cells) const;
    /// The steps of a feature list, each from the column that has values for it.
    std::vector<Values> steps(Cells cells) const;

private:
    std::vector<const Column*> m_columns;
    std::vector<std::uint32_t> m_nameOf; ///< The same for columns of one name.
    RowIndex m_index;
};

/// The in-order half of writing a batch.
InOrder writeLater(Sink& sink, Buffer bytes);

} // namespace tensorscope
