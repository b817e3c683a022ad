#include "model/export/export_job.h"

#include "model/data/numbers.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

namespace tensorscope {

void ExportJob::accept(const ScanReport& scan)
{
    report.problems = scan.problems;
    report.count = scan.intact;
    if (!scan.problems.empty() && !options.skipsDamaged)
        throw Refused();
    if (scan.isProvisional)
        throw Outdated();
}

void ExportJob::note(const std::string& text)
{
    const std::scoped_lock lock(noteMutex);
    if (std::ranges::count(report.notes, text) == 0)
        report.notes.push_back(text);
}

void ExportJob::leaveOut(const TensorInfo& tensor)
{
    const std::string ofFormat =
        fmt::format("{} cannot hold {}.", traitsOf(options.format).name, dtypeName(tensor.dtype));
    note(
        fmt::format("\"{}\" is left out: {}", tensor.name, tensor.unsupported.empty() ? ofFormat : tensor.unsupported));
    --report.count;
}

void ExportJob::writeOneFile(const std::function<void(FileSink&)>& write) const
{
    FileSink sink = output->create(options.output);
    write(sink);
    sink.close();
}

DType ExportJob::dtypeFor(const TensorInfo& tensor) const
{
    return isFloat(tensor.dtype) ? options.floatType.value_or(tensor.dtype) : tensor.dtype;
}

void ExportJob::stream(const TensorSet& tensors, TensorId id, DType dtype,
                       const std::function<void(const Array&)>& consume,
                       const std::function<Buffer(Values, std::uint64_t)>& prepare)
{
    const TensorInfo& tensor = tensors.tensor(id);
    std::atomic<std::uint64_t> overflows = 0;
    const auto convert = [&](const Array& chunk, std::uint64_t firstItem) {
        std::uint64_t own = 0;
        const Array converted = convertArray(convertArray(chunk, dtypeFor(tensor), own), dtype, own);
        overflows += own;
        return prepare ? Array::owning(DType::UInt8, {}, prepare(converted.values, firstItem)) : converted;
    };
    if (const std::optional<Problem> problem = streamTensor(tensors, id, convert, consume, progress))
        throw Error("{}", problem->text());
    if (overflows > 0)
        note(fmt::format("\"{}\": overflow: {} too large for {}, and no longer finite.", tensor.name,
                         counted(overflows, "value") + (overflows == 1 ? " is" : " are"), dtypeName(dtypeFor(tensor))));
}

} // namespace tensorscope
