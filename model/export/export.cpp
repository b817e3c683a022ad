#include "model/export/export.h"

#include "model/data/derived_tensors.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"
#include "model/export/writers.h"

namespace tensorscope {
namespace {

void requireFit(const ExportOptions& options, bool areRecords)
{
    const ExportFormatTraits& traits = traitsOf(options.format);
    if (!(areRecords ? traits.takesRecords : traits.takesTensors))
        throw Error("{} cannot be written as {}.", areRecords ? "Records" : "Tensors", traits.name);
    if (options.shards > 0 && options.format != ExportFormat::TfRecord && options.format != ExportFormat::TfRecordGzip)
        throw Error("Only TFRecord output can be divided into shards.");
    if (options.floatType && (areRecords || !isFloat(*options.floatType) || !isTensorFlowType(*options.floatType)))
        throw Error("Only the floats of tensors can be converted, to a float type such as float16 or bfloat16.");
    if (options.output == "-" && (traits.suffix.empty() || options.format == ExportFormat::Npz || options.shards > 0))
        throw Error({ErrorCode::OutputNeedsName}, "This output cannot go to standard output.");
    if (options.forTerminal && !traits.isText)
        throw Error({ErrorCode::OutputNeedsName}, "{} is binary, and standard output is a terminal. Redirect it.",
                    traits.name);
    if (options.output.empty())
        throw Error("The output needs a name.");
}

void writeRecords(const RecordSet& records, ExportJob& job)
{
    switch (job.options.format) {
    case ExportFormat::Csv:
    case ExportFormat::Tsv: return writeRecordTable(records, job);
    case ExportFormat::Npy:
    case ExportFormat::Npz: return writeRecordArrays(records, job);
    case ExportFormat::TfRecord:
    case ExportFormat::TfRecordGzip: return writeRecordShards(records, job);
    case ExportFormat::Files: return writeRecordFolder(records, job);
    default: job.writeOneFile([&](Sink& sink) { job.accept(writeRecordLines(records, sink, job.progress)); });
    }
}

void writeTensors(const TensorSet& tensors, ExportJob& job)
{
    switch (job.options.format) {
    case ExportFormat::Csv:
    case ExportFormat::Tsv: return writeTensorTable(tensors, job);
    case ExportFormat::Npy:
    case ExportFormat::Npz: return writeTensorArrays(tensors, job);
    case ExportFormat::Safetensors: return writeSafetensors(tensors, job);
    case ExportFormat::Checkpoint: return writeBundle(tensors, job);
    default:
        job.writeOneFile([&](Sink& sink) {
            for (const TensorId id : tensors.info().allTensors())
                writeTensorLine(tensors, id, sink, job);
        });
    }
}

Output::Existing treatmentOfExisting(const ExportOptions& options)
{
    if (!options.replaces)
        return Output::Existing::Refuse;
    return options.keepsEarlierParts ? Output::Existing::ReplaceNamed : Output::Existing::Replace;
}

ExportReport runJob(std::vector<Path> inputs, const ExportOptions& options, Progress& progress,
                    const std::function<void(ExportJob&)>& write)
{
    std::ranges::copy(options.otherInputs, std::back_inserter(inputs));
    Output output(inputs, treatmentOfExisting(options));
    output.refuseInput(options.output);
    if (!traitsOf(options.format).suffix.empty() && options.shards == 0)
        output.checkTarget(options.output);
    ExportJob job{options, progress, &output};
    try {
        write(job);
    } catch (const ExportJob::Refused&) {
        return {.problems = std::move(job.report.problems)};
    }
    progress.throwIfCancelled();
    output.commit(progress);
    job.report.defusedCells = job.defusedCells;
    job.report.isWritten = true;
    return std::move(job.report);
}

} // namespace

ExportReport exportRecords(const RecordSet& records, const ExportOptions& options, Progress& progress)
try {
    requireFit(options, true);
    return runJob(records.info().inputs(), options, progress, [&](ExportJob& job) {
        // What has gone to a pipe cannot be taken back.
        const bool isCompressed = std::ranges::count(records.info().files, Codec::None, &RecordFile::codec) <
                                  std::ssize(records.info().files);
        if (!Output::isStaged(options.output) && (!options.skipsDamaged || isCompressed))
            job.accept(checkAllRecords(records, progress));
        writeRecords(records, job);
        if (job.report.count == 0)
            job.note("The selection holds no records.");
    });
} catch (const ExportJob::Outdated&) {
    return exportRecords(records, options, progress);
}

ExportReport exportTensors(const TensorSetPtr& tensors, const ExportOptions& options, Progress& progress)
{
    requireFit(options, false);
    return runJob(tensors->info().inputs(), options, progress, [&](ExportJob& job) {
        // Headers list their tensors before any is written, so it must be known which are intact.
        const VerifyReport verified = verifyTensors(*tensors, tensors->info().allTensors(), progress);
        job.accept({.intact = verified.intact.size(), .problems = verified.problems});
        std::vector<Derivation> intact;
        std::uint64_t bytes = 0;
        for (const TensorId id : verified.intact) {
            intact.push_back(Derivation::whole(*tensors, id));
            bytes += tensors->tensor(id).bytes;
        }
        progress.begin(bytes);
        writeTensors(*deriveTensors(tensors, std::move(intact)), job);
    });
}

} // namespace tensorscope
