#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/reports/source_report.h"
#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

void printTree(Terminal& terminal, const Json& json, std::size_t depth)
{
    for (const auto& [key, value] : json.items()) {
        const std::string text = notation::jsonForPeople(key, value);
        terminal.printLine(std::string(2 * depth, ' ') + (json.is_array() ? "-" : key + ":") +
                           (text.empty() ? "" : " ") + text);
        if (!notation::isShortJson(value))
            printTree(terminal, value, depth + 1);
    }
}

void printFiles(Terminal& terminal, const Json& files)
{
    const bool hasCounts = !files.empty() && files.front().contains("records");
    TextTable table({"file", ">size", hasCounts ? ">records" : ""});
    for (const Json& file : files)
        table.add({file["path"], humanSize(file["bytes"]), file.contains("records") ? grouped(file["records"]) : ""});
    terminal.printLine("");
    table.print(terminal);
}

} // namespace

ExitStatus runInfo(Invocation& invocation)
{
    const Source source = invocation.view().findSource(invocation.progress);
    const DataSet data = invocation.open(source, invocation.view());
    const auto* records = std::get_if<IndexedRecordsPtr>(&data);
    const std::vector<Problem> problems =
        records ? (*records)->buildIndex(invocation.progress).problems : evidentProblems(*std::get<TensorSetPtr>(data));
    Json json = describeSource(source, data);
    if (invocation.arguments.json) {
        invocation.terminal.print(json);
    } else {
        const Json files = json["files"];
        json.erase("files");
        json.erase("warnings");
        printTree(invocation.terminal, json, 0);
        printFiles(invocation.terminal, files);
    }
    return invocation.report(problems);
}

} // namespace tensorscope::cli
