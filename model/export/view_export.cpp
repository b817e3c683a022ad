#include "model/export/view_export.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/logs/log.h"
#include "model/analysis/logs/long_form.h"
#include "model/export/export.h"
#include "model/query/step_batches.h"
#include "model/query/tensor_selection.h"
#include "model/query/view_commands.h"

namespace tensorscope {
namespace {

/// Each is a stretch of hash(), so a record stays in its split as the data grows. The names go into that, so that one
/// split can be divided again.
std::vector<std::string> filtersOfSplits(const ExportOptions& options, const View& view)
{
    if (!options.splitKey.empty())
        Filter{options.splitKey, "expression"};
    const std::string usualKey(view.hasRowsOfSteps ? recordNumberColumn : "row()"); // An episode stays whole.
    std::string lot = "hash(" + (options.splitKey.empty() ? usualKey : options.splitKey);
    for (const SplitShare& split : options.splits)
        lot += ", " + filterString(split.name);
    lot += ')';
    std::vector<std::string> filters;
    double sum = 0;
    for (const SplitShare& split : options.splits) {
        const double low = std::exchange(sum, sum + split.percent) / 100;
        filters.push_back(
            fmt::format("{0} >= {1} and {0} < {2}", lot, low, &split == &options.splits.back() ? 1 : sum / 100));
    }
    return filters.empty() ? std::vector<std::string>(1) : filters;
}

/// Changed records would have numbers where the others keep their bytes.
void requireOneStoredType(const RecordReading& reading, const View& view, Progress& progress)
{
    for (const std::vector<Decoding>* decodings : {&view.decodings, &reading.stored->info().describedDecodings}) {
        for (const Decoding& decoding : *decodings) {
            const std::string& name = decoding.column;
            const bool isSet = std::ranges::count(view.assignments, name, &Assignment::column) > 0;
            if (isSet && decoding.dtype != DType::String &&
                requireColumns(*reading.stored, {name}, progress)[name].hasText)
                throw Error("\"{}\" is decoded from bytes, which its new values cannot be written back as. Set a new "
                            "column, or choose the columns to write.",
                            name);
        }
    }
}

} // namespace

RecordSetPtr recordsToExport(const RecordReading& reading, const View& view, const ExportOptions& options,
                             Progress& progress, SelectionOptions selection)
{
    if (exportsLongForm(reading.stored->info(), view, options.format))
        return longFormOf(selectRecords(reading, view, progress, selection));
    selection.form = isRecordFile(options.format) ? ValueForm::ChosenDecodings : ValueForm::Decoded;
    const RecordSetPtr selected = selectRecords(reading, view, progress, selection);
    const bool copiesRecords = copiesWholeRecords(reading.records->info(), view, options.format);
    if (copiesRecords)
        requireOneStoredType(reading, view, progress);
    return options.rawIds || copiesRecords ? selected : withIdsNamed(selected, view.namedColumns());
}

bool copiesWholeRecords(const RecordSetInfo& records, const View& view, ExportFormat format)
{
    return isRecordFile(format) && records.payloadStandsAlone && view.columns.empty() && !view.hasRowsOfSteps;
}

bool exportsLongForm(const RecordSetInfo& records, const View& view, ExportFormat format)
{
    const bool isTable =
        format == ExportFormat::Csv || format == ExportFormat::Tsv || format == ExportFormat::Npz || isColumnar(format);
    return isLog(records) && view.columns.empty() && isTable;
}

ExportReport exportView(const DataSet& data, const View& view, const ExportOptions& options, Progress& progress,
                        const std::shared_ptr<const std::vector<Finding>>& findings)
{
    if (const auto* stored = std::get_if<TensorSetPtr>(&data))
        return exportTensors(selectTensors(*stored, view, progress), options, progress);
    const IndexedRecordsPtr& stored = std::get<IndexedRecordsPtr>(data);
    const RecordReading reading = applyReading(stored, view, progress);
    std::vector<RecordSetPtr> selections;
    std::vector<ExportPart> parts;
    for (const std::string& filter : filtersOfSplits(options, view)) {
        selections.push_back(recordsToExport(reading, view, options, progress, {.findings = findings, .part = filter}));
        parts.push_back(
            {selections.back().get(),
             filter.empty() ? options.output : pathOfSplit(options.output, options.splits[parts.size()].name)});
    }
    // Exports of different records of one source then have the same types.
    const bool judgesAll = isColumnar(options.format) && !options.isTrial;
    const RecordSetPtr whole =
        judgesAll ? recordsToExport(reading, partOf(view, readingParts.with({ViewPart::Columns})), options, progress)
                  : selections.front();
    ExportReport report = exportRecords(parts, *whole, options, progress);
    const std::span warnings = std::span(selections.front()->info().warnings).subspan(stored->info().warnings.size());
    report.notes.insert(report.notes.begin(), warnings.begin(), warnings.end());
    if (exportsLongForm(stored->info(), view, options.format))
        report.notes.emplace_back(
            "A log is written with a row for each logged number. Choose columns to get anything else.");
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
        .add("--splits", splitsText(options.splits))
        .add("--keep-together", options.splitKey)
        .addFlag("--skip-damaged", options.skipsDamaged)
        .addFlag("--raw-text", options.rawText)
        .addFlag("--raw-ids", options.rawIds)
        .addFlag("--force", options.replaces)
        .addFlag("-o")
        .addPath(options.output)
        .text();
}

} // namespace tensorscope
