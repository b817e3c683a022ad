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
    if (options.shards > 0 && !isRecordFile(options.format))
        throw Error("Only TFRecord output can be divided into shards.");
    if (!options.splits.empty() && (!areRecords || options.output == "-" || options.format == ExportFormat::Files))
        throw Error("Only records that go to named files can be divided into splits.");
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

void writeRecords(const RecordSet& records, const std::optional<TableSchema>& schema, ExportJob& job)
{
    // What has gone to a pipe cannot be taken back.
    const bool isCompressed =
        std::ranges::count(records.info().files, Codec::None, &RecordFile::codec) < std::ssize(records.info().files);
    if (!Output::isStaged(job.options.output) && (!job.options.skipsDamaged || isCompressed))
        job.accept(checkAllRecords(records, job.progress));
    switch (job.options.format) {
    case ExportFormat::Parquet: return writeParquet(records, schema.value(), job);
    case ExportFormat::Arrow: return writeArrow(records, schema.value(), job);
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

/// Runs `write` for each of the outputs, with its position among them.
ExportReport runJobs(std::vector<Path> inputs, const std::vector<Path>& outputs, const ExportOptions& options,
                     Progress& progress, const std::function<void(ExportJob&, std::size_t)>& write)
{
    std::ranges::copy(options.otherInputs, std::back_inserter(inputs));
    Output output(inputs, treatmentOfExisting(options));
    for (const Path& target : outputs) {
        output.refuseInput(target);
        if (!traitsOf(options.format).suffix.empty() && options.shards == 0)
            output.checkTarget(target);
    }
    ExportReport all{.isWritten = true};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        ExportOptions own = options;
        own.output = outputs[i];
        ExportJob job{own, progress, &output, {.notes = std::move(all.notes)}};
        try {
            write(job, i);
        } catch (const ExportJob::Refused&) {
            return {.problems = std::move(job.report.problems)};
        }
        all.count += job.report.count;
        all.defusedCells += job.defusedCells;
        all.problems = std::move(job.report.problems); // Each has gone through the whole source.
        all.notes = std::move(job.report.notes);
    }
    progress.throwIfCancelled();
    output.commit(progress);
    return all;
}

TableSchema schemaOf(const RecordSet& records, Progress& progress)
{
    DataSetProfile profile = profileRecords(records, ColumnChoice::all(), progress, ProfileText::Yes);
    profile.addUnseen(records.info());
    if (profile.columns.empty())
        throw Error("The records have no columns, and a table needs one.");
    return TableSchema(profile);
}

} // namespace

ExportReport exportRecords(const RecordSet& records, const ExportOptions& options, Progress& progress)
{
    return exportRecords(std::array{ExportPart{&records, options.output}}, records, options, progress);
}

ExportReport exportRecords(std::span<const ExportPart> parts, const RecordSet& whole, const ExportOptions& options,
                           Progress& progress)
try {
    requireFit(options, true);
    std::vector<Path> outputs;
    std::ranges::transform(parts, std::back_inserter(outputs), &ExportPart::output);
    std::optional<TableSchema> schema;
    return runJobs(whole.info().inputs(), outputs, options, progress, [&](ExportJob& job, std::size_t part) {
        if (isColumnar(options.format) && !schema) {
            for (const std::string& note : schema.emplace(schemaOf(whole, progress)).notes())
                job.note(note);
        }
        writeRecords(*parts[part].records, schema, job);
        if (parts.size() > 1)
            job.note(fmt::format("{}: {}.", outputs[part].filename().string(), counted(job.report.count, "record")));
        else if (job.report.count == 0)
            job.note("The selection holds no records.");
    });
} catch (const ExportJob::Outdated&) {
    return exportRecords(parts, whole, options, progress);
}

ExportReport exportTensors(const TensorSetPtr& tensors, const ExportOptions& options, Progress& progress)
{
    requireFit(options, false);
    return runJobs(tensors->info().inputs(), {options.output}, options, progress, [&](ExportJob& job, std::size_t) {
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
