#include "model/analysis/records/column_order.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/export/row_cells.h"
#include "model/export/writers.h"

namespace tensorscope {
namespace {

std::optional<Json> messageOf(const Batch& batch, Row row, const RecordSetInfo& info)
{
    std::optional<Json> message = info.messageJson ? info.messageJson(batch.records[row].payload) : std::nullopt;
    if (!message || !info.hasSeveralRuns)
        return message;
    // Only its folder says which run an event is of.
    if (const std::optional<Array> run = batch.cell(info.runColumn, row))
        (*message)[info.runColumn] = nameText(run->values.strings().front());
    return message;
}

void appendRecordLines(Buffer& out, const Batch& batch, const ColumnOrder& order, const RecordSetInfo& info)
{
    const RowCells cells(order.sorted(batch), batch.size());
    std::vector<std::string> keys;
    for (const Column* column : cells.columns()) {
        Buffer key;
        notation::appendName(key, column->name());
        keys.push_back(key.toString() + ": ");
    }
    for (Row row = 0; row < batch.size(); ++row) {
        if (batch.records[row].damaged)
            continue;
        if (const std::optional<Json> message = messageOf(batch, row, info)) {
            out.append(notation::dump(*message));
        } else {
            out.append('{');
            const std::size_t start = out.size();
            cells.forEachName(row, [&](RowCells::Cells named) {
                if (out.size() > start)
                    out.append(", ");
                out.append(keys[named.front().column]);
                cells.appendJson(out, named);
            });
            out.append('}');
        }
        out.append('\n');
    }
}

} // namespace

ScanReport writeRecordLines(const RecordSet& records, Sink& sink, Progress& progress)
{
    const ColumnOrder order(records.info().columnOrder);
    const auto work = [&](const Batch& batch) {
        Buffer text;
        appendRecordLines(text, batch, order, records.info());
        return writeLater(sink, std::move(text));
    };
    return records.scan({.order = ScanOrder::Shown}, work, progress);
}

void writeTensorLine(const TensorSet& tensors, TensorId id, Sink& sink, ExportJob& job)
{
    const TensorInfo& tensor = tensors.tensor(id);
    const DType dtype = job.dtypeFor(tensor);
    Buffer head;
    head.append(R"({"name": )");
    notation::appendName(head, tensor.name);
    head.append(fmt::format(R"(, "dtype": "{}", "shape": {}, "values": )", dtypeName(dtype), shapeText(tensor.shape)));
    const bool isOpaque = kindOf(dtype) == Kind::Opaque;
    if (isOpaque)
        head.append("null");
    else if (tensor.items() == 0)
        notation::appendArray(head, {{dtype}, {.shape = tensor.shape}, nullptr});
    sink.write(head.view());
    const auto asText = [&tensor](Values values, std::uint64_t firstItem) {
        Buffer text;
        notation::appendChunk(text, values, firstItem, tensor.shape);
        return text;
    };
    if (!isOpaque)
        job.stream(tensors, id, dtype, [&sink](const Array& text) { sink.write(text.values.bytes()); }, asText);
    sink.write("}\n");
}

} // namespace tensorscope
