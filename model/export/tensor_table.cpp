#include "model/export/delimited_text.h"
#include "model/export/writers.h"

namespace tensorscope {
namespace {

/// One tensor is a grid, with its last axis across unless it has only one.
void appendGrid(DelimitedText& text, const TensorInfo& tensor, Values values, std::uint64_t firstItem)
{
    const std::uint64_t width = tensor.shape.size() < 2 ? 1 : tensor.shape.back();
    text.continueRow();
    for (std::size_t i = 0, count = 0; i < values.size; i += count) {
        count = std::min<std::uint64_t>(values.size - i, width - (firstItem + i) % width);
        text.appendItems(values.slice(i, count));
        if ((firstItem + i + count) % width == 0)
            text.endRow();
        else
            text.endCell();
    }
}

/// Several take a row for each value.
void appendListing(DelimitedText& text, const TensorInfo& tensor, Values values, std::uint64_t firstItem)
{
    for (std::size_t i = 0; i < values.size; ++i) {
        text.appendText(tensor.name);
        text.endCell();
        text.appendQuoted(shapeText(unravel(firstItem + i, tensor.shape)));
        text.endCell();
        text.appendItem(values, i);
        text.endRow();
    }
}

} // namespace

void writeTensorTable(const TensorSet& tensors, ExportJob& job)
{
    const bool isGrid = tensors.info().tensors.size() == 1;
    job.writeOneFile([&](Sink& sink) {
        if (!isGrid) {
            DelimitedText header(job.options);
            header.appendRow({"tensor", "index", "value"});
            sink.write(header.take().view());
        }
        for (const TensorId id : tensors.info().allTensors()) {
            const TensorInfo& tensor = tensors.tensor(id);
            const auto asText = [&](Values values, std::uint64_t firstItem) {
                DelimitedText text(job.options);
                (isGrid ? appendGrid : appendListing)(text, tensor, values, firstItem);
                job.defusedCells += text.defused();
                return text.take();
            };
            if (kindOf(tensor.dtype) == Kind::Opaque)
                job.leaveOut(tensor);
            else
                job.stream(
                    tensors, id, job.dtypeFor(tensor), [&sink](const Array& text) { sink.write(text.values.bytes()); },
                    asText);
        }
    });
}

} // namespace tensorscope
