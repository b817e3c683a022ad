#include "app/cli/commands.h"

namespace tensorscope::cli {

ExitStatus runCount(Invocation& invocation)
{
    const DataSet data = invocation.openSelected();
    ScanReport report;
    if (const auto* records = std::get_if<RecordSetPtr>(&data)) {
        report = invocation.selectsAllRecords() ? (*records)->buildIndex(invocation.progress)
                                                : checkAllRecords(**records, invocation.progress);
    } else {
        const TensorSetInfo& tensors = std::get<TensorSetPtr>(data)->info();
        report = {.intact = tensors.tensors.size(), .problems = evidentProblems(*std::get<TensorSetPtr>(data))};
    }
    // A damaged record has a number too, so the count is the number after the last.
    invocation.terminal.printLine(std::to_string(report.intact + report.damaged));
    return invocation.report(report.problems);
}

} // namespace tensorscope::cli
