#pragma once

#include "model/data/array.h"

namespace tensorscope {

inline constexpr std::size_t maxColumns = 100'000;

/// Throws Error, for the column that would be one too many.
[[noreturn]] void refuseColumn(std::string_view name);

/// Whether a column has this name, or lies in this group as "steps/action" does in "steps". All lie in the empty one.
bool isWithin(std::string_view column, std::string_view group);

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
    explicit Column(ColumnKey key) : m_width(widthOf(key.dtype)), m_key(std::move(key)) {}

    const ColumnKey& key() const { return m_key; }
    const std::string& name() const { return m_key.name; }
    DType dtype() const { return m_key.dtype; }

    std::size_t cellCount() const { return m_rows.size(); }
    /// Cells are in the order of their rows.
    Row rowOf(std::size_t cell) const { return m_rows[cell]; }
    std::optional<std::size_t> cellOf(Row row) const;
    /// Whether every cell is a flat list, as in an Example.
    bool isFlat() const { return m_layouts.empty(); }
    /// Whether every cell is known to be a flat list of one item, so that cell i is item i.
    bool isScalar() const { return m_ends.empty(); }

    /// The items of all cells.
    Values values() const { return {dtype(), m_items.data(), m_items.size() / m_width}; }
    Values values(std::size_t cell) const
    {
        return {dtype(), m_items.data() + firstItemOf(cell) * m_width, firstItemOf(cell + 1) - firstItemOf(cell)};
    }
    /// Where a cell starts among values(). The cell after the last starts at their end.
    std::size_t firstItemOf(std::size_t cell) const { return cell == 0 || isScalar() ? cell : m_ends[cell - 1]; }
    /// Only where the column is not flat.
    const Layout& layout(std::size_t cell) const { return m_layouts[cell]; }
    Array array(std::size_t cell) const;

    /// To add a cell, append its items here and call endCell().
    Buffer& items() { return m_items; }
    void endCell(Row row)
    {
        m_rows.push_back(row);
        if (!isScalar() || m_items.size() != m_rows.size() * m_width) [[unlikely]]
            noteEnd();
    }
    void endCell(Row row, Layout layout);
    /// Strings are not copied, so what they point to must outlive the column.
    void addCell(Row row, const Array& array);

    bool endsWith(Row row) const { return !m_rows.empty() && m_rows.back() == row; }
    /// Takes back the cell of `row` if it is the last, and any items added since the cell before.
    void dropRow(Row row);
    void clear();

private:
    void noteEnd();
    void completeLayouts();

    Buffer m_items;
    std::size_t m_width;
    std::vector<Row> m_rows;
    std::vector<std::size_t> m_ends; ///< In items. One for each cell, or none.
    std::vector<Layout> m_layouts;   ///< The same.
    ColumnKey m_key;
};

} // namespace tensorscope
