#include "app/cli/commands.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {

ExitStatus runCount(Invocation& invocation)
{
    const View& view = invocation.view();
    const DataSet data = invocation.open(view);
    ScanReport report;
    if (const auto* stored = std::get_if<TensorSetPtr>(&data)) {
        const TensorSetPtr tensors = selectTensors(*stored, view, invocation.progress);
        report = {.intact = tensors->info().tensors.size(), .problems = evidentProblems(*tensors)};
    } else if (partOf(view, selectingParts.without(openingParts)) == View()) {
        report = std::get<IndexedRecordsPtr>(data)->buildIndex(invocation.progress);
    } else {
        const RecordReading reading = invocation.read(std::get<IndexedRecordsPtr>(data));
        report = checkAllRecords(*invocation.select(reading), invocation.progress);
    }
    // A damaged record has a number too, so the count is the number after the last.
    invocation.terminal.printLine(std::to_string(report.intact + report.damaged));
    return invocation.report(report.problems);
}

} // namespace tensorscope::cli
