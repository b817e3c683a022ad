#include "model/data/text.h"
#include "model/export/numpy_output.h"
#include "model/export/writers.h"
#include "model/formats/numpy/npy_header.h"

namespace tensorscope {
namespace {

void writeStringArray(const TensorSet& tensors, TensorId id, NumpyOutput& output, ExportJob& job)
{
    const TensorInfo& tensor = tensors.tensor(id);
    const auto forEachString = [&](auto visit) {
        job.stream(tensors, id, DType::String,
                   [&](const Array& chunk) { std::ranges::for_each(chunk.values.strings(), visit); });
    };
    std::size_t width = 1;
    bool hasTrailingZero = false;
    forEachString([&](std::string_view string) {
        width = std::max(width, string.size());
        hasTrailingZero |= string.ends_with('\0');
    });
    Sink& items = output.begin(tensor.name, fmt::format("|S{}", width), tensor.shape);
    Buffer padded;
    forEachString([&](const std::string_view& string) {
        appendPadded(padded, valuesOf(DType::String, std::span(&string, 1)), width);
        if (padded.size() > MiB)
            items.write(std::exchange(padded, {}).view());
    });
    items.write(padded.view());
    if (!hasTrailingZero)
        return;
    if (job.options.format == ExportFormat::Npy)
        throw Error("Strings of \"{}\" end in zero bytes, which a .npy file would lose. Export it as .npz.",
                    tensor.name);
    job.note(hiddenZerosNote(tensor.name));
    Sink& lengths = output.begin(tensor.name + "/lengths", npyDescriptor(DType::Int64), tensor.shape);
    forEachString([&](std::string_view string) { lengths.write(bytesOf(std::uint64_t{string.size()})); });
}

} // namespace

void writeTensorArrays(const TensorSet& tensors, ExportJob& job)
{
    const std::vector<TensorInfo>& all = tensors.info().tensors;
    if (job.options.format == ExportFormat::Npy && all.size() != 1)
        throw Error({ErrorCode::OneTensorNeeded}, "A .npy file holds one array, and {} are selected.",
                    counted(all.size(), "tensor"));
    if (job.options.format == ExportFormat::Npy && kindOf(all.front().dtype) == Kind::Opaque)
        throw Error("\"{}\" is a {}, which NumPy cannot hold.", all.front().name, dtypeName(all.front().dtype));
    job.writeOneFile([&](FileSink& file) {
        NumpyOutput output(file, job);
        for (TensorId id = 0; id < all.size(); ++id) {
            if (all[id].dtype == DType::String) {
                writeStringArray(tensors, id, output, job);
            } else if (isNumeric(all[id].dtype)) {
                const DType dtype = numpyDType(job.dtypeFor(all[id]));
                Sink& sink = output.begin(all[id].name, npyDescriptor(dtype), all[id].shape);
                job.stream(tensors, id, dtype, [&sink](const Array& chunk) { sink.write(chunk.values.bytes()); });
            } else {
                job.leaveOut(all[id]);
            }
        }
        output.finish();
    });
}

} // namespace tensorscope
