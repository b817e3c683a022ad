#include "app/cli/commands.h"
#include "model/data/text.h"
#include "model/io/process.h"

namespace tensorscope::cli {

ExitStatus runExport(Invocation& invocation)
{
    ExportRequest request = invocation.request();
    ExportOptions& options = request.options;
    if (options.output.empty())
        throw Error("Say where to write, with -o OUT.");
    options.format = chooseFormat(invocation.arguments.format, options.output);
    options.forTerminal = options.output == "-" && standardOutputIsTerminal();
    const DataSet data = invocation.open();

    cancelOnInterrupt(invocation.progress);
    const ExportReport report = request.run(data, invocation.progress);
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
