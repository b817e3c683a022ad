#pragma once

#include "model/data/column.h"
#include "model/data/problem.h"
#include <functional>

namespace tensorscope {

/// A batch ends once the cells that are larger than their stored bytes come to this much.
inline constexpr std::size_t maxExpandedBytes = 32 * MiB;

/// Where a record is stored, and its bytes.
struct RecordOrigin {
    RecordNumber number = 0;
    std::uint64_t offset = 0; ///< In the decompressed stream.
    std::string_view payload; ///< Of its first frame. Empty if it is damaged.
    std::uint32_t file = 0;   ///< Among RecordSetInfo::files.
    bool damaged = false;     ///< It then has no cells, and a problem says why.
    bool isAltered = false;   ///< A cell of the batch has been set to something else than the payload says.
};

/// Some records in the order of a scan, decoded by column. Strings point into the bytes that were read, so a
/// batch is valid only during the call that it is passed to.
struct Batch {
    std::vector<RecordOrigin> records;
    /// Only those with a cell. Copying a batch shares them, so one can be replaced cheaply.
    std::vector<std::shared_ptr<const Column>> columns;
    std::vector<Problem> problems;
    /// Strings that were made while decoding.
    std::vector<std::shared_ptr<const void>> owners;

    Row size() const { return static_cast<Row>(records.size()); }
    Row intactCount() const;
    /// Empty unless the row is damaged.
    std::string damageOf(Row row) const;
    /// The first column of that name.
    const Column* find(std::string_view name) const;
    /// The cell of that name in a row, whatever its type.
    std::optional<Array> cell(std::string_view name, Row row) const;
    /// The columns of that name alone, without the records.
    Batch only(std::string_view name) const;
    /// A batch of just these rows, which must be in order.
    Batch take(std::span<const Row> rows) const;
};

struct NamedArray {
    std::string name;
    Array array;
};

/// The cells of one row. They depend on the batch.
std::vector<NamedArray> cellsOf(const Batch& batch, Row row);

/// A batch by row: the cells that each record has, in the order of the columns given.
class RowIndex {
public:
    struct Cell {
        std::uint32_t column; ///< Position among the columns given.
        std::uint32_t cell;
    };

    RowIndex(std::span<const Column* const> columns, Row rowCount);
    std::span<const Cell> operator[](Row row) const
    {
        return std::span(m_cells).subspan(m_starts[row], m_starts[row + 1] - m_starts[row]);
    }

private:
    std::vector<std::size_t> m_starts;
    std::vector<Cell> m_cells;
};

/// Gives the cells of one record by their names.
using CellLookup = std::function<std::optional<Array>(std::string_view column)>;

/// One record that stands alone, for as long as it is looked at.
struct Record {
    RecordOrigin origin;
    std::vector<NamedArray> cells; ///< In natural order of their names.
    std::string damage;
    std::shared_ptr<const std::string> payload;

    static Record copyOf(const Batch& batch, Row row);
    const Array* find(std::string_view name) const;
    /// It is valid for as long as the record is.
    CellLookup lookup() const;
};

} // namespace tensorscope
