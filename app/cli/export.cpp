#include "app/cli/commands.h"
#include "model/data/text.h"
#include "model/export/view_export.h"
#include "model/io/process.h"
#include "model/view/view_file.h"

namespace tensorscope::cli {

namespace {

void refuseIdleOptions(const ExportOptions& options, const View& given, const View& view, const DataSet& data)
{
    const ExportFormat format = options.format;
    if (options.rawText && format != ExportFormat::Csv && format != ExportFormat::Tsv && format != ExportFormat::Files)
        throw Error("--raw-text has no effect on {}.", traitsOf(format).name);
    if (options.rawIds && view.namedColumns().empty())
        throw Error("--raw-ids has no effect without --labels or --vocab.");
    if (!options.splitKey.empty() && options.splits.empty())
        throw Error("--keep-together has no effect without --splits.");
    const auto* records = std::get_if<IndexedRecordsPtr>(&data);
    const bool copiesRecords = records && copiesWholeRecords((*records)->info(), view, format);
    if (!copiesRecords || !view.where.empty() || !view.sort.empty() || !view.assignments.empty() ||
        !view.unique.empty())
        return;
    if (!given.namedColumns().empty())
        throw Error(
            "--labels, --vocab and --dates have no effect here, since whole records are copied as they are stored.");
    if (!given.decodings.empty())
        throw Error("--decode has no effect here, since whole records are copied as they are stored. Name the "
                    "--columns to have them written anew.");
}

} // namespace

ExitStatus runExport(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    ExportOptions options = arguments.output;
    if (options.output.empty())
        throw Error("Say where to write, with -o OUT.");
    options.format = chooseFormat(arguments.format, options.output);
    options.forTerminal = options.output == "-" && standardOutputIsTerminal();
    std::ranges::copy_if(arguments.paths, std::back_inserter(options.otherInputs), isViewFile);

    const DataSet data = invocation.open(invocation.view());
    refuseIdleOptions(options, arguments.view.values(), invocation.view(), data);
    cancelOnInterrupt(invocation.progress);
    const ExportReport report = exportView(data, invocation.view(), options, invocation.progress);
    for (const Problem& problem : report.problems)
        invocation.terminal.tell((report.isWritten ? "left out: " : "") + problem.text());
    for (const std::string& note : report.notes)
        invocation.terminal.tell(note);
    if (report.defusedCells > 0)
        invocation.terminal.tell(
            fmt::format("{} that a spreadsheet would run as a formula gained a leading '. --raw-text turns that off.",
                        counted(report.defusedCells, "cell")));
    if (report.isWritten)
        return ExitStatus::Fine;
    invocation.terminal.tell(
        "Nothing was written, because the source is damaged. --skip-damaged writes what is intact.");
    return ExitStatus::Faulty;
}

} // namespace tensorscope::cli
