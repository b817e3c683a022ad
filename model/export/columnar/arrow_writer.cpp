#include "model/export/columnar/table_schema.h"
#include "model/export/writers.h"
#include <flatbuffers/flatbuffers.h>
#include <numeric>

namespace tensorscope {
namespace {

using FlatOffset = flatbuffers::Offset<void>;
using FlatBuilder = flatbuffers::FlatBufferBuilder;

/// The numbers and the order of fields are those of Arrow's Schema.fbs, Message.fbs and File.fbs.
constexpr std::int16_t arrowVersion = 4;
enum class ArrowType : std::uint8_t { Int = 2, FloatingPoint = 3, Binary = 4, Utf8 = 5, Bool = 6, List = 12 };
enum class ArrowHeader : std::uint8_t { Schema = 1, RecordBatch = 3 };

struct ArrowPair {
    std::int64_t first;
    std::int64_t second;
};

struct ArrowBlock {
    std::int64_t offset;
    std::int64_t metadataBytes; ///< An int32, and its padding.
    std::int64_t bodyBytes;
};

/// A table of these fields in order. A null offset leaves its field out.
template <typename... Fields>
FlatOffset flatTable(FlatBuilder& builder, Fields... fields)
{
    const flatbuffers::uoffset_t start = builder.StartTable();
    flatbuffers::voffset_t index = 0;
    [[maybe_unused]] const auto add = [&]<typename Field>(Field field) {
        const flatbuffers::voffset_t slot = flatbuffers::FieldIndexToOffset(index++);
        if constexpr (std::is_arithmetic_v<Field>)
            builder.AddElement<Field>(slot, field);
        else
            builder.AddOffset(slot, field);
    };
    (add(fields), ...);
    return builder.EndTable(start);
}

FlatOffset arrowField(FlatBuilder& builder, const TableColumn& column, std::size_t level)
{
    std::vector<FlatOffset> children;
    ArrowType type = column.isText ? ArrowType::Utf8 : ArrowType::Binary;
    FlatOffset details;
    if (level < column.depth) {
        type = ArrowType::List;
        children.push_back(arrowField(builder, column, level + 1));
    } else if (column.dtype == DType::Bool) {
        type = ArrowType::Bool;
    } else if (isInteger(column.dtype)) {
        type = ArrowType::Int;
        details = flatTable(builder, static_cast<std::int32_t>(8 * widthOf(column.dtype)),
                            static_cast<std::uint8_t>(kindOf(column.dtype) == Kind::Signed));
    } else if (isFloat(column.dtype)) {
        type = ArrowType::FloatingPoint;
        details = flatTable(builder, static_cast<std::int16_t>(column.dtype == DType::Float32 ? 1 : 2));
    }
    if (details.IsNull())
        details = flatTable(builder);
    constexpr std::uint8_t isNullable = 1;
    return flatTable(builder, builder.CreateString(level == 0 ? column.name : "item"), isNullable,
                     static_cast<std::uint8_t>(type), details, FlatOffset(), builder.CreateVector(children));
}

FlatOffset arrowSchema(FlatBuilder& builder, const std::vector<TableColumn>& columns)
{
    std::vector<FlatOffset> fields;
    fields.reserve(columns.size());
    for (const TableColumn& column : columns)
        fields.push_back(arrowField(builder, column, 0));
    constexpr std::int16_t littleEndian = 0;
    return flatTable(builder, littleEndian, builder.CreateVector(fields));
}

void padToEight(Buffer& bytes)
{
    bytes.append(std::string_view("\0\0\0\0\0\0\0", -bytes.size() % 8));
}

/// The buffers of one record batch, in which a null takes up room.
struct ArrowBody {
    std::vector<ArrowPair> nodes;   ///< Lengths, and counts of nulls.
    std::vector<ArrowPair> buffers; ///< Offsets and sizes.
    Buffer bytes;

    void add(const TableColumn& column, const NestedCells& cells, Row rows)
    {
        const bool hasNulls = cells.rows.size() < rows;
        std::string isPresent(hasNulls ? rows : 0, 0);
        for (const Row row : std::span(cells.rows).first(hasNulls ? cells.rows.size() : 0))
            isPresent[row] = 1;
        nodes.push_back({rows, rows - std::ssize(cells.rows)});
        addBuffer(packedBits(isPresent).view());
        for (const std::vector<std::int32_t>& offsets : cells.offsets) {
            addOffsets(offsets, std::exchange(isPresent, {}));
            nodes.push_back({offsets.back(), 0});
            addBuffer({});
        }
        if (column.dtype == DType::String) {
            addOffsets(cells.stringOffsets, isPresent);
            return addBuffer(cells.values.view());
        }
        const std::size_t width = widthOf(column.dtype);
        std::string spread(isPresent.size() * width, 0);
        for (std::size_t i = 0; !isPresent.empty() && i < cells.rows.size(); ++i)
            std::memcpy(&spread[cells.rows[i] * width], cells.values.data() + i * width, width);
        const std::string_view values = isPresent.empty() ? cells.values.view() : spread;
        addBuffer(column.dtype == DType::Bool ? packedBits(values).view() : values);
    }

    void addBuffer(std::string_view buffer)
    {
        buffers.push_back({std::ssize(bytes), std::ssize(buffer)});
        bytes.append(buffer);
        padToEight(bytes);
    }

    void addOffsets(const std::vector<std::int32_t>& offsets, const std::string& isPresent)
    {
        std::vector<std::int32_t> spread = {0};
        std::size_t cell = 0;
        for (const char has : isPresent)
            spread.push_back(offsets[cell += has]);
        addBuffer(valuesOf<std::int32_t>(DType::Int32, isPresent.empty() ? offsets : spread).bytes());
    }
};

class ArrowWriter {
public:
    ArrowWriter(const std::vector<TableColumn>& columns, FileSink& sink, bool isFile)
        : m_columns(columns), m_sink(sink), m_isFile(isFile)
    {
        if (isFile)
            sink.write({"ARROW1\0\0", 8});
        FlatBuilder builder;
        writeMessage(builder, ArrowHeader::Schema, arrowSchema(builder, columns), {});
    }

    void add(const TableRows& rows)
    {
        ArrowBody body;
        auto cells = rows.columns.begin();
        for (std::size_t i = 0; i < m_columns.size(); ++i) {
            if (cells != rows.columns.end() && cells->column == i)
                body.add(m_columns[i], *cells++, rows.count);
            else
                body.add(m_columns[i], {.offsets = std::vector(m_columns[i].depth, std::vector<std::int32_t>{0})},
                         rows.count);
        }
        FlatBuilder builder;
        const FlatOffset header =
            flatTable(builder, std::int64_t{rows.count}, builder.CreateVectorOfStructs(body.nodes),
                      builder.CreateVectorOfStructs(body.buffers));
        m_blocks.push_back(writeMessage(builder, ArrowHeader::RecordBatch, header, body.bytes.view()));
    }

    void finish()
    {
        m_sink.write({"\xff\xff\xff\xff\0\0\0\0", 8});
        if (!m_isFile)
            return;
        FlatBuilder builder;
        builder.Finish(flatTable(builder, arrowVersion, arrowSchema(builder, m_columns), FlatOffset(),
                                 builder.CreateVectorOfStructs(m_blocks)));
        m_sink.write(finishedBytes(builder));
        m_sink.write(bytesOf(builder.GetSize()));
        m_sink.write("ARROW1");
    }

private:
    static std::string_view finishedBytes(const FlatBuilder& builder)
    {
        return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
    }

    ArrowBlock writeMessage(FlatBuilder& builder, ArrowHeader type, FlatOffset header, std::string_view body)
    {
        builder.Finish(
            flatTable(builder, arrowVersion, static_cast<std::uint8_t>(type), header, std::int64_t{std::ssize(body)}));
        Buffer metadata;
        metadata.append(bytesOf(std::array<std::uint32_t, 2>{0xffffffff, (builder.GetSize() + 7) / 8 * 8}));
        metadata.append(finishedBytes(builder));
        padToEight(metadata);
        const ArrowBlock block{static_cast<std::int64_t>(m_sink.size()), std::ssize(metadata), std::ssize(body)};
        m_sink.write(metadata.view());
        m_sink.write(body);
        return block;
    }

    const std::vector<TableColumn>& m_columns;
    FileSink& m_sink;
    bool m_isFile;
    std::vector<ArrowBlock> m_blocks;
};

/// With very many columns, the nulls of a whole batch would not fit in memory.
std::vector<TableRows> inSlices(const Batch& batch, const TableSchema& schema)
{
    const auto most = static_cast<Row>(std::max<std::size_t>(64, 4'000'000 / (schema.columns().size() + 1)));
    std::vector<TableRows> slices;
    for (Row first = 0; first < batch.size(); first += most) {
        std::vector<Row> rows(std::min(most, batch.size() - first));
        std::iota(rows.begin(), rows.end(), first);
        slices.push_back(schema.rowsOf(batch.take(rows)));
    }
    return slices;
}

} // namespace

void writeArrow(const RecordSet& records, const TableSchema& schema, ExportJob& job)
{
    job.writeOneFile([&](FileSink& sink) {
        ArrowWriter writer(schema.columns(), sink, job.options.output != "-");
        const auto work = [&](const Batch& batch) {
            return [&writer, slices = std::make_shared<const std::vector<TableRows>>(inSlices(batch, schema))] {
                for (const TableRows& rows : *slices)
                    writer.add(rows);
                return true;
            };
        };
        job.accept(records.scan({.order = ScanOrder::Shown}, work, job.progress));
        writer.finish();
    });
}

} // namespace tensorscope
