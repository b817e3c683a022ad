#include "app/cli/commands.h"
#include "model/analysis/checks/tensor_checks.h"
#include "model/analysis/reports/check_report.h"
#include "model/analysis/runs/run_history.h"
#include "model/data/text.h"
#include "model/query/filter/filter_writing.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {
namespace {

void printFindings(Terminal& terminal, const std::vector<Finding>& findings, const View& view = {})
{
    const std::string boxes = view.boxes ? " --boxes " + shellQuoted(view.boxes->text()) : "";
    for (const Finding& finding : findings) {
        const std::string subject = finding.column + finding.tensorLabel;
        terminal.printLine(fmt::format("{} [{}] {}{}",
                                       finding.severity == Finding::Severity::Error ? "error" : "warning", finding.id,
                                       subject.empty() ? "" : subject + ": ", finding.message));
        if (finding.tensor.empty())
            terminal.printLine(fmt::format("    records {}{}   --where {}{}", fmt::join(finding.records.first(8), ", "),
                                           finding.count > 8 ? ", ..." : "", shellQuoted(finding.where), boxes));
    }
}

ExitStatus conclude(const Invocation& invocation, const CheckReport& report)
{
    if (!invocation.arguments.json && report.waived > 0)
        invocation.terminal.printLine(fmt::format("{} waived.", counted(report.waived, "finding")));
    return std::max(invocation.report(report.problems),
                    hasErrors(report.findings) ? ExitStatus::Faulty : ExitStatus::Fine);
}

std::string stateOf(const SaveHealth& save)
{
    if (save.nonFinite > 0)
        return counted(save.nonFinite, "non-finite value");
    return save.report.problems.empty() ? "all finite" : "cannot be read";
}

ExitStatus checkAllSteps(Invocation& invocation)
{
    const Run run = invocation.openRun();
    const RunHealth health =
        checkRun(run, {.waivers = invocation.view().waivers, .checksMatrices = true}, invocation.progress);
    if (invocation.arguments.json) {
        invocation.terminal.print(checkJson(run, health));
    } else {
        for (std::size_t i = 0; i < run.saves.size(); ++i)
            invocation.terminal.printLine(fmt::format("{}: {}", run.placeOf(run.saves[i]), stateOf(health.saves[i])));
        invocation.terminal.printLine(health.verdict(run));
        printFindings(invocation.terminal,
                      health.saves[health.firstWorse.value_or(run.saves.size() - 1)].report.findings);
    }
    return conclude(invocation, pooledReport(health));
}

CheckReport checkOne(Invocation& invocation)
{
    const View& view = invocation.view();
    Progress& progress = invocation.progress;
    const DataSet data = invocation.open(view);
    if (const auto* records = std::get_if<IndexedRecordsPtr>(&data))
        return checkSelection(invocation.read(*records), view, progress);
    const TensorSetPtr tensors = selectTensors(std::get<TensorSetPtr>(data), view, progress);
    return checkTensors(*tensors, summariseTensors(*tensors, {.hasDistribution = false}, progress), progress);
}

} // namespace

ExitStatus runCheck(Invocation& invocation)
{
    if (invocation.arguments.allSteps)
        return checkAllSteps(invocation);
    CheckReport report = checkOne(invocation);
    report.waived = waive(report.findings, invocation.view().waivers);
    if (invocation.arguments.json)
        invocation.terminal.print(checkJson(report));
    else if (report.findings.empty())
        invocation.terminal.printLine("No findings.");
    else
        printFindings(invocation.terminal, report.findings, invocation.view());
    return conclude(invocation, report);
}

} // namespace tensorscope::cli
