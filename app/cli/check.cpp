#include "app/cli/commands.h"
#include "model/analysis/checks/tensor_checks.h"
#include "model/analysis/runs/run_history.h"
#include "model/analysis/source_report.h"
#include "model/data/text.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope::cli {
namespace {

Json reportJson(const CheckReport& report)
{
    Json json = {{"ok", !hasErrors(report.findings) && report.problems.empty()},
                 {"findings", Json::array()},
                 {"problems", Json::array()}};
    std::ranges::transform(report.findings, std::back_inserter(json["findings"]), findingJson);
    std::ranges::transform(report.problems, std::back_inserter(json["problems"]), problemJson);
    return json;
}

void printFindings(Terminal& terminal, const std::vector<Finding>& findings)
{
    for (const Finding& finding : findings) {
        const std::string subject = finding.column + finding.tensorLabel;
        terminal.printLine(fmt::format("{} [{}] {}{}",
                                       finding.severity == Finding::Severity::Error ? "error" : "warning", finding.id,
                                       subject.empty() ? "" : subject + ": ", finding.message));
        if (finding.tensor.empty())
            terminal.printLine(fmt::format("    records {}{}   --where {}", fmt::join(finding.records.first(8), ", "),
                                           finding.count > 8 ? ", ..." : "", shellQuoted(finding.where)));
    }
}

ExitStatus statusOf(const Invocation& invocation, const CheckReport& report)
{
    return std::max(invocation.report(report.problems),
                    hasErrors(report.findings) ? ExitStatus::Faulty : ExitStatus::Fine);
}

ExitStatus checkAllSteps(Invocation& invocation)
{
    const Source source = invocation.find(invocation.arguments.paths, invocation.arguments.request.split);
    if (source.kind != Source::Kind::Run && source.kind != Source::Kind::Tensors)
        throw Error("{}: --all-steps needs the folder of a run, with its checkpoints.", source.paths.front().string());
    Run run = Run::open(source, invocation.progress);
    for (Save& save : run.saves)
        save.tensors =
            save.tensors ? selectTensors(save.tensors, invocation.request().tensors, invocation.progress) : nullptr;
    const RunHealth health = checkRun(run, invocation.progress);

    CheckReport all;
    Json saves = Json::array();
    Json findings = Json::array();
    for (std::size_t i = 0; i < run.saves.size(); ++i) {
        const Save& save = run.saves[i];
        const SaveHealth& own = health.saves[i];
        const Json place = {{"checkpoint", nameText(save.name)},
                            {run.hasSteps ? "step" : "save_number", save.step ? Json(*save.step) : Json()}};
        saves.push_back(place);
        saves.back()["non_finite"] = own.nonFinite;
        for (const TensorId id : own.worse)
            saves.back()["rises_in"].push_back(nameText(save.tensors->tensor(id).name));
        for (const Finding& finding : own.report.findings) {
            all.findings.push_back(finding);
            findings.push_back(findingJson(finding));
            findings.back().update(place);
        }
        std::ranges::copy(own.report.problems, std::back_inserter(all.problems));
        if (!invocation.arguments.json) {
            invocation.terminal.printLine(
                fmt::format("{}: {}", run.placeOf(save),
                            !save.tensors || (own.nonFinite == 0 && !own.report.problems.empty()) ? "cannot be read"
                            : own.nonFinite == 0                                                  ? "all finite"
                                                 : counted(own.nonFinite, "non-finite value")));
        }
    }
    if (invocation.arguments.json) {
        Json json = reportJson(all);
        json.update({{"findings", findings},
                     {"saves", saves},
                     {"first_non_finite", health.firstWorse ? saves[*health.firstWorse] : Json()}});
        invocation.terminal.print(json);
    } else {
        invocation.terminal.printLine(health.verdict(run));
        printFindings(invocation.terminal,
                      health.saves[health.firstWorse.value_or(run.saves.size() - 1)].report.findings);
    }
    return statusOf(invocation, all);
}

} // namespace

ExitStatus runCheck(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    if (arguments.allSteps)
        return checkAllSteps(invocation);
    const auto schema = arguments.schema.empty()
                            ? nullptr
                            : std::make_shared<ParserSchema>(ParserSchema::read(arguments.schema, invocation.progress));
    const DataSet data = invocation.openSelected();
    CheckReport report;
    if (const auto* records = std::get_if<RecordSetPtr>(&data)) {
        report = checkRecords(*records, {.schema = schema}, invocation.progress);
    } else if (schema) {
        throw Error("--schema is for records, and these are tensors.");
    } else {
        const TensorSet& tensors = *std::get<TensorSetPtr>(data);
        report = checkTensors(tensors, summariseTensors(tensors, {.hasDistribution = false}, invocation.progress),
                              invocation.progress);
    }
    if (arguments.json)
        invocation.terminal.print(reportJson(report));
    else if (report.findings.empty())
        invocation.terminal.printLine("No findings.");
    else
        printFindings(invocation.terminal, report.findings);
    return statusOf(invocation, report);
}

} // namespace tensorscope::cli
