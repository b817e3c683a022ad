#include "app/cli/commands.h"
#include "model/analysis/reports/check_report.h"
#include "model/analysis/reports/source_report.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

namespace tensorscope::cli {

ExitStatus runVerify(Invocation& invocation)
{
    const Selected data = invocation.openSelected();
    ScanReport report;
    const auto* records = std::get_if<RecordSetPtr>(&data);
    if (records) {
        report = checkAllRecords(**records, invocation.progress);
    } else {
        const TensorSet& tensors = *std::get<TensorSetPtr>(data);
        VerifyReport verified = verifyTensors(tensors, tensors.info().allTensors(), invocation.progress);
        report = {.intact = verified.intact.size(), .problems = std::move(verified.problems)};
        tryToReadGraph(tensors.info(), report.problems, invocation.progress);
    }
    const bool hasChecksums = std::visit([](const auto& set) { return set->info().hasChecksums; }, data);

    Terminal& terminal = invocation.terminal;
    if (invocation.arguments.json) {
        terminal.print(verificationJson(report, hasChecksums));
    } else {
        for (const Problem& problem : report.problems)
            terminal.printLine(problem.text());
        terminal.printLine(
            fmt::format("{} intact, {}.", counted(report.intact, records ? invocation.view().rowNoun() : "tensor"),
                        report.problems.empty() ? "no problems" : counted(report.problems.size(), "problem")));
        if (const Source source = records ? Source() : invocation.view().findSource(invocation.progress);
            source.children.size() > 1)
            terminal.tell(fmt::format("This is {} alone. \"check --all-steps\" reads all {} saves.", source.newest,
                                      source.children.size()));
        if (!hasChecksums)
            terminal.printLine("This format has no checksums, so only its lengths and structure were checked.");
    }
    return report.problems.empty() ? ExitStatus::Fine : ExitStatus::Faulty;
}

} // namespace tensorscope::cli
