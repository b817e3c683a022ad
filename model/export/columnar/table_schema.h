#pragma once

#include "model/analysis/records/column_profile.h"
#include <absl/container/flat_hash_map.h>

namespace tensorscope {

/// A column of Parquet or Arrow: single values, or lists of them nested so deep. Any cell may be null.
struct TableColumn {
    /// Cells that lists cannot hold are written flat, with their arrangement in columns beside them.
    enum class Part : std::uint8_t { Nested, Flat, Sizes, Indices, RowSplits };

    std::string name;
    DType dtype = DType::String; ///< Or bool, a plain integer, float32 or float64.
    bool isText = false;
    std::size_t depth = 0;
    Part part = Part::Nested;
    std::size_t level = 0; ///< Of row splits.
};

/// The cells that one column has in some rows, laid out as Arrow has them but without the nulls.
struct NestedCells {
    std::size_t column = 0;
    std::vector<Row> rows;
    std::vector<std::vector<std::int32_t>> offsets; ///< For each level of lists, from 0.
    Buffer values;
    std::vector<std::int32_t> stringOffsets = {0};

    std::size_t bytes() const;
};

struct TableRows {
    Row count = 0;
    std::vector<NestedCells> columns; ///< Only those with a cell.
};

/// Bytes that are zero or not as bits, the first lowest.
Buffer packedBits(std::string_view flags);

class TableSchema {
public:
    /// The profile must be of text too.
    explicit TableSchema(const DataSetProfile& profile);

    const std::vector<TableColumn>& columns() const { return m_columns; }
    const std::vector<std::string>& notes() const { return m_notes; }
    /// Of its intact records, which must be among those of the profile.
    TableRows rowsOf(const Batch& batch) const;

private:
    void addName(std::span<const ColumnProfile> types);
    void addType(const ColumnProfile& profile, const std::string& name, bool hasUntyped);

    std::vector<TableColumn> m_columns;
    absl::flat_hash_map<ColumnKey, std::vector<std::size_t>> m_targets;
    std::vector<std::string> m_notes;
};

} // namespace tensorscope
