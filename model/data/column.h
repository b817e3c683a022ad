#pragma once

#include "model/data/array.h"

namespace tensorscope {

inline constexpr std::size_t maxColumns = 100'000;

/// A feature that changes its type is two columns.
struct ColumnKey {
    std::string name;
    DType dtype = DType::Untyped;

    auto operator<=>(const ColumnKey&) const = default;

    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const ColumnKey& key) // NOLINT(readability-identifier-naming)
    {
        return Hash::combine(std::move(hash), key.name, key.dtype);
    }
};

/// The position of a record within its batch.
using Row = std::uint32_t;

/// One column of a batch. It has a cell only for the rows that have the column, so a rare one costs little.
class Column {
public:
    explicit Column(ColumnKey key) : m_key(std::move(key)), m_width(widthOf(m_key.dtype)) {}

    const ColumnKey& key() const { return m_key; }
    const std::string& name() const { return m_key.name; }
    DType dtype() const { return m_key.dtype; }

    std::size_t cellCount() const { return m_cells.size(); }
    /// Cells are in the order of their rows.
    Row rowOf(std::size_t cell) const { return m_cells[cell].row; }
    std::optional<std::size_t> cellOf(Row row) const;
    /// Whether every cell is a flat list, as in an Example.
    bool isFlat() const { return m_layouts.empty(); }

    /// The items of all cells.
    Values values() const { return {dtype(), m_items.data(), m_items.size() / m_width}; }
    Values values(std::size_t cell) const
    {
        const std::size_t begin = beginOf(cell);
        return {dtype(), m_items.data() + begin, (m_cells[cell].end - begin) >> std::countr_zero(m_width)};
    }
    /// Only where the column is not flat.
    const Layout& layout(std::size_t cell) const { return m_layouts[cell]; }
    Array array(std::size_t cell) const;
    bool hasOneItemPerCell() const;

    /// To add a cell, append its items here and call endCell().
    Buffer& items() { return m_items; }
    void endCell(Row row)
    {
        m_cells.push_back({row, m_items.size()});
        if (!isFlat()) [[unlikely]]
            completeLayouts();
    }
    void endCell(Row row, Layout layout);
    /// Strings are not copied, so what they point to must outlive the column.
    void addCell(Row row, const Array& array);

    bool endsWith(Row row) const { return !m_cells.empty() && m_cells.back().row == row; }
    /// Takes back the cell of `row` if it is the last, and any items added since the cell before.
    void dropRow(Row row);
    void clear();

private:
    struct Cell {
        Row row;
        std::size_t end; ///< In the bytes of m_items.
    };

    std::size_t beginOf(std::size_t cell) const { return cell == 0 ? 0 : m_cells[cell - 1].end; }
    void completeLayouts();

    Buffer m_items;
    std::vector<Cell> m_cells;
    std::vector<Layout> m_layouts; ///< One for each cell, or none.
    ColumnKey m_key;
    std::size_t m_width;
};

} // namespace tensorscope
