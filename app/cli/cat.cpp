#include "app/cli/commands.h"
#include "model/export/writers.h"

namespace tensorscope::cli {

ExitStatus runCat(Invocation& invocation)
{
    const Selected data = invocation.openSelected();
    if (const auto* records = std::get_if<RecordSetPtr>(&data)) {
        const RecordSetPtr named = withIdsNamed(*records, invocation.view().namedColumns());
        return invocation.report(writeRecordLines(*named, invocation.terminal, invocation.progress).problems);
    }
    const TensorSet& tensors = *std::get<TensorSetPtr>(data);
    std::vector<Problem> problems = problemsOfSet(tensors, invocation.progress);
    ExportJob job{invocation.arguments.output, invocation.progress};
    for (const TensorId id : tensors.info().allTensors()) {
        if (const std::optional<Problem> problem = tensors.verify(id, invocation.progress))
            problems.push_back(*problem);
        else
            writeTensorLine(tensors, id, invocation.terminal, job);
    }
    return invocation.report(problems);
}

} // namespace tensorscope::cli
