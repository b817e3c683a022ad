#include "model/export/view_export.h"

#include "model/analysis/logs/long_form.h"
#include "model/export/export.h"
#include "model/query/log_selection.h"
#include "model/query/tensor_selection.h"
#include "model/query/view_commands.h"

namespace tensorscope {

bool exportsLongForm(const RecordSetInfo& records, const View& view, ExportFormat format)
{
    const bool isTable = format == ExportFormat::Csv || format == ExportFormat::Tsv || format == ExportFormat::Npz;
    return isLog(records) && view.columns.empty() && isTable;
}

ExportReport exportView(const DataSet& data, const View& view, const ExportOptions& options, Progress& progress,
                        const std::shared_ptr<const std::vector<Finding>>& findings)
{
    if (const auto* stored = std::get_if<TensorSetPtr>(&data))
        return exportTensors(selectTensors(*stored, view, progress), options, progress);
    const bool keepsLists = options.format == ExportFormat::TfRecord || options.format == ExportFormat::TfRecordGzip;
    const IndexedRecordsPtr& stored = std::get<IndexedRecordsPtr>(data);
    if (exportsLongForm(stored->info(), view, options.format)) {
        ExportReport report =
            exportRecords(*longFormOf(selectEvents(stored, view, progress, {.findings = findings})), options, progress);
        report.notes.emplace_back(
            "A log is written with a row for each logged number. Choose columns to get anything else.");
        return report;
    }
    const RecordSetPtr selected =
        selectRecords(stored, view, progress, {keepsLists ? ValueForm::ChosenDecodings : ValueForm::Decoded, findings});
    const RecordSetPtr written = options.rawIds ? selected : withIdsNamed(selected, view.namedColumns());
    ExportReport report = exportRecords(*written, options, progress);
    const std::span warnings = std::span(selected->info().warnings).subspan(stored->info().warnings.size());
    report.notes.insert(report.notes.begin(), warnings.begin(), warnings.end());
    return report;
}

std::string exportCommand(const View& view, const ExportOptions& options)
{
    const ExportFormatTraits& format = traitsOf(options.format);
    const bool isFormatEvident = !format.suffix.empty() && options.output.native().ends_with(format.suffix);
    return commandFor("export", view)
        .add("--dtype", options.floatType ? dtypeName(*options.floatType) : "")
        .add("--format", isFormatEvident ? "" : std::string(format.name))
        .add("--shards", options.shards > 0 ? std::to_string(options.shards) : "")
        .addFlag("--skip-damaged", options.skipsDamaged)
        .addFlag("--raw-text", options.rawText)
        .addFlag("--raw-ids", options.rawIds)
        .addFlag("--force", options.replaces)
        .addFlag("-o")
        .addPath(options.output)
        .text();
}

} // namespace tensorscope
