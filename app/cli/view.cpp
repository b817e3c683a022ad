#include "app/cli/commands.h"
#include "model/io/output.h"
#include "model/query/marks.h"
#include "model/query/view_fit.h"
#include "model/view/view_file.h"

namespace tensorscope::cli {

ExitStatus runView(Invocation& invocation)
{
    const ExportOptions& options = invocation.arguments.output;
    if (options.output != "-" && !isViewFile(options.output))
        throw Error("Say where to save it, with -o FILE{}. A view is known by that suffix.", viewSuffix);
    View view = invocation.view();
    const DataSet data = invocation.open(view);
    requireFit(data, view, invocation.progress);
    if (std::ranges::any_of(view.marks, [](const Mark& mark) { return !mark.fingerprint; })) {
        const FoundMarks found = findMarks(*std::get<IndexedRecordsPtr>(data), view.marks, invocation.progress);
        if (!found.lost.empty())
            throw Error("There is no intact record {} to mark.", found.lost.front().number);
        view.marks = found.marks;
    }
    if (options.output == "-") {
        invocation.terminal.put(viewText(view, std::nullopt));
        return ExitStatus::Fine;
    }
    std::vector<Path> inputs = inputsOf(data);
    std::ranges::copy(invocation.arguments.paths, std::back_inserter(inputs));
    saveBytes(options.output, viewTextFor(view, options.output), inputs, options.replaces);
    return ExitStatus::Fine;
}

} // namespace tensorscope::cli
