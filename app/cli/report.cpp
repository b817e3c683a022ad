#include "model/export/report/report.h"
#include "app/cli/commands.h"
#include "app/cli/two_sides.h"
#include "model/io/output.h"
#include "model/query/view_commands.h"
#include "model/view/view_file.h"

namespace tensorscope::cli {
namespace {

bool asksForComparison(const Arguments& arguments, const Progress& progress)
{
    const std::vector<Path>& paths = arguments.paths;
    if (paths.size() == 1)
        return isViewFile(paths.front()) && !readView(paths.front(), progress).comparison.paths.empty();
    return arguments.b.pathsOfA == 0 ? paths.size() == 2 : arguments.b.pathsOfA < paths.size();
}

Report reportOnSides(Invocation& invocation, std::vector<Path>& inputs)
{
    const Arguments& arguments = invocation.arguments;
    if (!arguments.by.empty() || !arguments.target.empty())
        throw Error("--by and --target have no effect on a comparison.");
    const TwoSides sides = compareSides(invocation);
    inputs = sides.inputs;
    return std::visit(
        [&](const auto& result) { return reportOfComparison(result, sides.a, sides.b, arguments.commandLine); },
        sides.result);
}

Report reportOnSource(Invocation& invocation, std::vector<Path>& inputs)
{
    const Arguments& arguments = invocation.arguments;
    if (arguments.b.split || arguments.b.pick || arguments.b.where || arguments.tolerance)
        throw Error("The options for B need a second path. Give the same one twice to compare two parts of it.");
    View view = invocation.view();
    if (!arguments.target.empty())
        view.place.target = arguments.target;
    if (!arguments.by.empty())
        view.place.groupBy = arguments.by;
    if (!arguments.means.empty())
        view.place.groupFigures = arguments.means;
    const DataSet data = invocation.open(view);
    if (std::holds_alternative<TensorSetPtr>(data) && (!arguments.by.empty() || !arguments.target.empty()))
        throw Error(about(view.paths.front()), "holds tensors, and --by and --target are for records.");
    inputs = inputsOf(data);
    forEachPath(view, [&inputs](const Path& path) { inputs.push_back(path); });
    return reportOfView(data, view, arguments.output.output, invocation.progress);
}

} // namespace

ExitStatus runReport(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    const ExportOptions& options = arguments.output;
    if (options.output.empty())
        throw Error("Say where to write, with -o FILE.html.");
    Output(arguments.paths, options.replaces ? Output::Existing::Replace : Output::Existing::Refuse)
        .checkTarget(options.output);
    std::vector<Path> inputs;
    const Report report = asksForComparison(arguments, invocation.progress) ? reportOnSides(invocation, inputs)
                                                                            : reportOnSource(invocation, inputs);
    std::ranges::copy(arguments.paths, std::back_inserter(inputs));
    saveBytes(options.output, report.html, inputs, options.replaces);
    return invocation.report(report.problems);
}

} // namespace tensorscope::cli
