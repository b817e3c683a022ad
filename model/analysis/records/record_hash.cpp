#include "model/analysis/records/record_hash.h"

#include "model/io/checksum.h"

namespace tensorscope {
namespace {

std::uint64_t hashIntegers(std::span<const std::int64_t> integers, std::uint64_t seed)
{
    return hash64(valuesOf(DType::Int64, integers).bytes(), seed);
}

std::uint64_t hashCell(const Column& column, std::size_t cell, std::uint64_t seed)
{
    const Values values = column.values(cell);
    std::uint64_t hash = seed + static_cast<std::uint64_t>(column.dtype());
    if (isNumeric(column.dtype())) {
        hash = hash64(values.bytes(), hash);
    } else {
        for (const std::string_view string : values.strings())
            hash = hash64(string, hash);
        hash = hash64(bytesOf(values.size), hash);
    }
    if (column.isFlat())
        return hash;
    const Layout& layout = column.layout(cell);
    if (layout.shape.size() != 1)
        hash = hashIntegers(layout.shape, hash);
    for (const std::vector<std::int64_t>& splits : layout.splits)
        hash = hashIntegers(splits, hash);
    return layout.sparse ? hashIntegers(layout.sparse->indices, hashIntegers(layout.sparse->denseShape, hash)) : hash;
}

} // namespace

RecordHashes hashRecords(const Batch& batch)
{
    RecordHashes hashes{.byRow = std::vector<std::uint64_t>(batch.size())};
    for (const auto& column : batch.columns) {
        const std::uint64_t seed = hash64(column->name());
        std::uint64_t& ofColumn = hashes.byColumn.emplace_back();
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
            const std::uint64_t hash = hashCell(*column, cell, seed);
            hashes.byRow[column->rowOf(cell)] += hash;
            ofColumn += hash;
        }
    }
    return hashes;
}

} // namespace tensorscope
