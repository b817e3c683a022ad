#include "model/export/columnar/parquet_chunk.h"

#include "model/data/numbers.h"
#include "model/export/columnar/thrift_writer.h"
#include "model/io/module.h"
#include "modules/codecs/codecs.h"

namespace tensorscope::parquet {
namespace {

/// Repetition or definition levels as runs, which compression then packs.
class LevelRuns {
public:
    void add(std::size_t level, std::uint64_t count)
    {
        if (count > 0 && level != m_level)
            endRun();
        m_level = count > 0 ? level : m_level;
        m_count += count;
    }

    void moveTo(Buffer& page)
    {
        endRun();
        page.append(bytesOf(static_cast<std::uint32_t>(m_runs.size())));
        page.append(m_runs.view());
        m_runs.clear();
    }

    std::size_t bytes() const { return m_runs.size(); }

private:
    void endRun()
    {
        if (m_count == 0)
            return;
        wire::appendVarint(m_runs, std::exchange(m_count, 0) << 1);
        m_runs.append(static_cast<char>(m_level));
    }

    Buffer m_runs;
    std::size_t m_level = 0;
    std::uint64_t m_count = 0;
};

std::string_view stringAt(const NestedCells& cells, std::size_t index)
{
    return cells.values.view().substr(cells.stringOffsets[index],
                                      cells.stringOffsets[index + 1] - cells.stringOffsets[index]);
}

Values numbersIn(const NestedCells& cells, DType dtype)
{
    return {dtype, cells.values.data(), cells.values.size() / widthOf(dtype)};
}

using Range = std::optional<std::pair<std::string, std::string>>;

Range rangeOfStrings(std::span<const Piece> pieces)
{
    constexpr std::size_t longestKept = 256;
    std::optional<std::pair<std::string_view, std::string_view>> range;
    for (const Piece& piece : pieces) {
        for (std::size_t i = 0; i + 1 < piece.cells.stringOffsets.size(); ++i) {
            const std::string_view string = stringAt(piece.cells, i);
            range = range ? std::pair(std::min(range->first, string), std::max(range->second, string))
                          : std::pair(string, string);
        }
    }
    return range && std::max(range->first.size(), range->second.size()) <= longestKept ? Range(*range) : std::nullopt;
}

/// None where there is a NaN, which readers would skip or not as they order it.
template <typename T>
Range rangeOfNumbers(std::span<const Piece> pieces, DType dtype)
{
    using Limits = std::numeric_limits<T>;
    T low = Limits::has_infinity ? Limits::infinity() : Limits::max();
    T high = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
    bool hasNan = false;
    for (const Piece& piece : pieces) {
        forEachBlock<T>(numbersIn(piece.cells, dtype), [&](std::span<const T> block) {
            for (const T item : block) {
                low = std::min(low, item);
                high = std::max(high, item);
                hasNan |= std::isnan(item);
            }
        });
    }
    if (hasNan || low > high)
        return std::nullopt;
    const std::size_t width = dtype == DType::Bool ? 1 : std::max<std::size_t>(4, widthOf(dtype));
    return Range({std::string(bytesOf(low == 0 ? -T{} : low).substr(0, width)),
                  std::string(bytesOf(high == 0 ? T{} : high).substr(0, width))});
}

/// Every list and every item is optional, so each level of lists counts twice in a definition level.
class ChunkEncoder {
public:
    explicit ChunkEncoder(const TableColumn& column) : m_column(column), m_defined(1 + 2 * column.depth) {}

    void add(const Piece& piece)
    {
        const NestedCells& cells = piece.cells;
        for (std::size_t i = 0; i < cells.rows.size(); ++i) {
            addNullsUpTo(piece.firstRow + cells.rows[i]);
            ++m_row;
            if (m_column.depth == 0)
                addEntries(0, m_defined, 1);
            else
                addList(cells, 0, i, 0);
        }
        addValues(cells);
        if (m_values.size() + m_definitions.bytes() + m_repetitions.bytes() >= MiB)
            endPage();
    }

    Chunk finish(std::uint64_t rows)
    {
        addNullsUpTo(rows);
        if (m_entries > 0)
            endPage();
        return std::move(m_chunk);
    }

private:
    void addEntries(std::size_t repetition, std::size_t definition, std::uint64_t count)
    {
        if (m_column.depth > 0)
            m_repetitions.add(repetition, count);
        m_definitions.add(definition, count);
        m_entries += count;
        m_chunk.nulls += definition < m_defined ? count : 0;
    }

    void addNullsUpTo(std::uint64_t row) { addEntries(0, 0, row - std::exchange(m_row, row)); }

    void addList(const NestedCells& cells, std::size_t level, std::size_t list, std::size_t repetition)
    {
        const std::size_t first = cells.offsets[level][list];
        const std::size_t length = cells.offsets[level][list + 1] - first;
        if (length == 0)
            return addEntries(repetition, 1 + 2 * level, 1);
        if (level + 1 == m_column.depth) {
            addEntries(repetition, m_defined, 1);
            return addEntries(m_column.depth, m_defined, length - 1);
        }
        for (std::size_t i = 0; i < length; ++i)
            addList(cells, level + 1, first + i, i == 0 ? repetition : level + 1);
    }

    void addValues(const NestedCells& cells)
    {
        const DType dtype = m_column.dtype;
        if (dtype == DType::String) {
            for (std::size_t i = 0; i + 1 < cells.stringOffsets.size(); ++i) {
                m_values.append(bytesOf(static_cast<std::uint32_t>(stringAt(cells, i).size())));
                m_values.append(stringAt(cells, i));
            }
        } else if (dtype == DType::Bool || widthOf(dtype) >= 4) {
            m_values.append(cells.values.view());
        } else {
            forEachBlock<std::int64_t>(numbersIn(cells, dtype), [this](std::span<const std::int64_t> block) {
                for (const std::int64_t item : block)
                    m_values.append(bytesOf(static_cast<std::int32_t>(item)));
            });
        }
    }

    void endPage()
    {
        Buffer page;
        if (m_column.depth > 0)
            m_repetitions.moveTo(page);
        m_definitions.moveTo(page);
        page.append(m_column.dtype == DType::Bool ? packedBits(m_values.view()).view() : m_values.view());
        Buffer packed(page.size() + page.size() / 100 + KiB);
        const std::optional<std::size_t> size =
            packed.size() < 2 * GiB ? moduleTable<Codecs>().compressZstd(page.view(), {packed.data(), packed.size()})
                                    : std::nullopt;
        if (!size)
            throw Error("A value of \"{}\" is larger than the 2 GiB that a page of Parquet can hold.", m_column.name);

        const std::size_t start = m_chunk.pages.size();
        ThriftWriter::write(m_chunk.pages, [&](ThriftWriter& header) {
            constexpr int dataPage = 0;
            header.int32(1, dataPage).int32(2, std::ssize(page)).int32(3, static_cast<std::int64_t>(*size));
            header.child(5, [this](ThriftWriter& data) {
                data.int32(1, static_cast<std::int64_t>(m_entries))
                    .int32(2, Plain)
                    .int32(3, RunLength)
                    .int32(4, RunLength);
            });
        });
        m_chunk.plainBytes += m_chunk.pages.size() - start + page.size();
        m_chunk.pages.append(packed.view().substr(0, *size));
        m_chunk.entries += std::exchange(m_entries, 0);
        m_values.clear();
    }

    const TableColumn& m_column;
    std::size_t m_defined;
    std::uint64_t m_row = 0;
    std::uint64_t m_entries = 0;
    LevelRuns m_repetitions;
    LevelRuns m_definitions;
    Buffer m_values;
    Chunk m_chunk;
};

} // namespace

PhysicalType physicalTypeOf(DType dtype)
{
    switch (dtype) {
    case DType::Bool: return Boolean;
    case DType::Float32: return Float;
    case DType::Float64: return Double;
    case DType::String: return ByteArray;
    default: return widthOf(dtype) == 8 ? Int64 : Int32;
    }
}

Chunk encodeChunk(const TableColumn& column, std::span<const Piece> pieces, std::uint64_t rows)
{
    ChunkEncoder encoder(column);
    for (const Piece& piece : pieces)
        encoder.add(piece);
    Chunk chunk = encoder.finish(rows);
    if (column.dtype == DType::String)
        chunk.range = rangeOfStrings(pieces);
    else
        chunk.range =
            withWorkingType(column.dtype, [&]<typename T>(T) { return rangeOfNumbers<T>(pieces, column.dtype); });
    return chunk;
}

} // namespace tensorscope::parquet
