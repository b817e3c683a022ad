#pragma once

#include "model/export/columnar/table_schema.h"

namespace tensorscope::parquet {

/// The numbers that parquet.thrift gives them.
enum PhysicalType : std::uint8_t { Boolean = 0, Int32 = 1, Int64 = 2, Float = 4, Double = 5, ByteArray = 6 };
enum Encoding : std::uint8_t { Plain = 0, RunLength = 3 };

PhysicalType physicalTypeOf(DType dtype);

/// Some cells of a column, and where their rows start in the row group.
struct Piece {
    std::uint64_t firstRow = 0;
    NestedCells cells;
};

/// The pages of one column in one row group.
struct Chunk {
    Buffer pages;
    std::uint64_t plainBytes = 0;
    std::uint64_t entries = 0; ///< Values, nulls and empty lists.
    std::uint64_t nulls = 0;   ///< Those of them that are no values.
    std::optional<std::pair<std::string, std::string>> range;
};

Chunk encodeChunk(const TableColumn& column, std::span<const Piece> pieces, std::uint64_t rows);

} // namespace tensorscope::parquet
