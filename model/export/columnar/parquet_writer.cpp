#include "model/export/columnar/parquet_chunk.h"
#include "model/export/columnar/thrift_writer.h"
#include "model/export/writers.h"
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace tensorscope {
namespace {

constexpr std::string_view parquetMagic = "PAR1";
constexpr std::size_t rowGroupBytes = 64 * MiB;
constexpr std::uint64_t rowGroupRows = 1 << 20;

enum Repetition : std::uint8_t { Optional = 1, Repeated = 2 };

void describeLeaf(ThriftWriter& element, const TableColumn& column, const std::string& name)
{
    element.int32(1, parquet::physicalTypeOf(column.dtype)).int32(3, Optional).bytes(4, name);
    // Older readers know only the first of the two ways to say what the bytes mean.
    constexpr int utf8 = 0;
    constexpr int firstUnsigned = 11;
    constexpr int firstSigned = 15;
    const Kind kind = kindOf(column.dtype);
    const std::size_t width = widthOf(column.dtype);
    if (kind == Kind::String && column.isText) {
        element.int32(6, utf8).child(10, [](ThriftWriter& type) { type.child(1); });
    } else if (kind == Kind::Unsigned || (kind == Kind::Signed && width < 4)) {
        element.int32(6, (kind == Kind::Signed ? firstSigned : firstUnsigned) + std::countr_zero(width));
        element.child(10, [&](ThriftWriter& type) {
            type.child(10, [&](ThriftWriter& integer) {
                integer.int8(1, static_cast<std::int8_t>(8 * width)).flag(2, kind == Kind::Signed);
            });
        });
    }
}

std::vector<std::string> pathInSchema(const TableColumn& column)
{
    std::vector<std::string> path = {column.name};
    for (std::size_t level = 0; level < column.depth; ++level)
        path.insert(path.end(), {"list", "element"});
    return path;
}

/// Returns the number of elements.
std::size_t describeColumn(Buffer& schema, const TableColumn& column)
{
    const std::vector<std::string> path = pathInSchema(column);
    for (std::size_t i = 0; i < path.size(); ++i) {
        ThriftWriter::write(schema, [&](ThriftWriter& element) {
            if (i + 1 == path.size())
                return describeLeaf(element, column, path[i]);
            constexpr int list = 3;
            element.int32(3, i % 2 == 0 ? Optional : Repeated).bytes(4, path[i]).int32(5, 1);
            if (i % 2 == 0)
                element.int32(6, list).child(10, [](ThriftWriter& type) { type.child(list); });
        });
    }
    return path.size();
}

void describeChunk(ThriftWriter& metadata, const TableColumn& column, const parquet::Chunk& chunk, std::uint64_t offset)
{
    constexpr int zstd = 6;
    metadata.int32(1, parquet::physicalTypeOf(column.dtype))
        .int32s(2, {parquet::Plain, parquet::RunLength})
        .strings(3, pathInSchema(column))
        .int32(4, zstd);
    metadata.int64(5, chunk.entries).int64(6, chunk.plainBytes).int64(7, chunk.pages.size()).int64(9, offset);
    metadata.child(12, [&chunk](ThriftWriter& statistics) {
        statistics.int64(3, chunk.nulls);
        if (chunk.range)
            statistics.bytes(5, chunk.range->second).bytes(6, chunk.range->first);
    });
}

/// The numbers of the fields are those of parquet.thrift.
class ParquetWriter {
public:
    ParquetWriter(const std::vector<TableColumn>& columns, FileSink& sink, const Progress& progress)
        : m_columns(columns), m_sink(sink), m_progress(progress), m_pieces(columns.size())
    {
        sink.write(parquetMagic);
    }

    void add(TableRows& rows)
    {
        for (NestedCells& cells : rows.columns) {
            m_heldBytes += cells.bytes();
            m_pieces[cells.column].push_back({m_heldRows, std::move(cells)});
        }
        m_heldRows += rows.count;
        if (m_heldBytes >= rowGroupBytes || m_heldRows >= rowGroupRows)
            writeRowGroup();
    }

    void finish()
    {
        if (m_heldRows > 0)
            writeRowGroup();
        Buffer schema;
        Buffer orders;
        std::size_t elements = 1;
        ThriftWriter::write(schema,
                            [this](ThriftWriter& root) { root.bytes(4, "schema").int32(5, std::ssize(m_columns)); });
        for (const TableColumn& column : m_columns) {
            elements += describeColumn(schema, column);
            ThriftWriter::write(orders, [](ThriftWriter& order) { order.child(1); });
        }
        Buffer footer;
        ThriftWriter::write(footer, [&](ThriftWriter& file) {
            file.int32(1, 1)
                .children(2, elements, schema.view())
                .int64(3, m_rows)
                .children(4, m_groupCount, m_groups.view());
            file.bytes(6, "tensorscope").children(7, m_columns.size(), orders.view());
        });
        footer.append(bytesOf(static_cast<std::uint32_t>(footer.size())));
        footer.append(parquetMagic);
        m_sink.write(footer.view());
    }

private:
    void writeRowGroup()
    {
        std::vector<parquet::Chunk> chunks(m_columns.size());
        tbb::this_task_arena::isolate([&] { // While it waits, this thread must not take up the scan.
            tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
                m_progress.throwIfCancelled();
                chunks[i] = parquet::encodeChunk(m_columns[i], std::exchange(m_pieces[i], {}), m_heldRows);
            });
        });
        Buffer described;
        std::uint64_t plainBytes = 0;
        for (std::size_t i = 0; i < chunks.size(); ++i) {
            ThriftWriter::write(described, [&](ThriftWriter& chunk) {
                chunk.int64(2, 0).child(3, [&](ThriftWriter& metadata) {
                    describeChunk(metadata, m_columns[i], chunks[i], m_sink.size());
                });
            });
            plainBytes += chunks[i].plainBytes;
            m_sink.write(chunks[i].pages.view());
        }
        ThriftWriter::write(m_groups, [&](ThriftWriter& group) {
            group.children(1, chunks.size(), described.view()).int64(2, plainBytes).int64(3, m_heldRows);
        });
        ++m_groupCount;
        m_rows += std::exchange(m_heldRows, 0);
        m_heldBytes = 0;
    }

    const std::vector<TableColumn>& m_columns;
    FileSink& m_sink;
    const Progress& m_progress;
    std::vector<std::vector<parquet::Piece>> m_pieces;
    std::uint64_t m_heldRows = 0;
    std::size_t m_heldBytes = 0;
    std::uint64_t m_rows = 0;
    Buffer m_groups;
    std::size_t m_groupCount = 0;
};

} // namespace

void writeParquet(const RecordSet& records, const TableSchema& schema, ExportJob& job)
{
    job.writeOneFile([&](FileSink& sink) {
        ParquetWriter writer(schema.columns(), sink, job.progress);
        const auto work = [&](const Batch& batch) {
            return [&writer, rows = std::make_shared<TableRows>(schema.rowsOf(batch))] {
                writer.add(*rows);
                return true;
            };
        };
        job.accept(records.scan({.order = ScanOrder::Shown}, work, job.progress));
        writer.finish();
    });
}

} // namespace tensorscope
