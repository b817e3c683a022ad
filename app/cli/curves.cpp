#include "app/cli/commands.h"
#include "model/analysis/logs/long_form.h"
#include "model/analysis/reports/model_report.h"
#include "model/data/log_columns.h"
#include "model/export/export.h"
#include "model/formats/recognise.h"
#include "model/io/process.h"
#include "model/query/log_selection.h"

namespace tensorscope::cli {
namespace {

/// Whatever else the folder of a run holds, its log is meant.
Source logOf(const View& view, const Progress& progress)
{
    const Source source = recognise({view.paths.begin(), view.paths.end()}, progress);
    const bool hasLog = std::ranges::count(source.children, Source::Kind::Log, &Source::kind) > 0;
    if (view.pick.empty() && !hasLog && source.log)
        return *source.log;
    return chooseOne(source, view.split,
                     view.pick.empty() && hasLog ? std::string(pickWordFor(Source::Kind::Log)) : view.pick);
}

} // namespace

ExitStatus runCurves(Invocation& invocation)
{
    View view = invocation.view();
    for (std::string& name : view.columns) { // As the output calls its tags.
        if (!name.starts_with(tagPrefix) && name != "run" && name != "step" && name != wallTimeColumn)
            name.insert(0, tagPrefix);
    }
    Progress& progress = invocation.progress;
    const DataSet data = invocation.open(logOf(view, progress), view);
    const auto* stored = std::get_if<IndexedRecordsPtr>(&data);
    if (!stored)
        throw Error(about(view.paths.front()), "holds tensors and no event files, and curves is for logs.");
    if (invocation.arguments.json) {
        const Log log = selectLog(*stored, view, progress);
        invocation.terminal.print(curvesJson(log));
        return invocation.report(log.problems);
    }
    const ExportOptions options{
        .output = "-", .format = ExportFormat::Csv, .skipsDamaged = true, .forTerminal = standardOutputIsTerminal()};
    return invocation.report(
        exportRecords(*longFormOf(selectEvents(*stored, view, progress)), options, progress).problems);
}

} // namespace tensorscope::cli
