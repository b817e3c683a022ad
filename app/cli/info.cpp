#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/reports/source_report.h"
#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

void printTree(Terminal& terminal, const Json& json, std::size_t depth)
{
    constexpr std::size_t longestList = 1000;
    constexpr std::size_t shownOfLong = 10;
    if (json.is_array() && json.size() > longestList) { // Such as a vocabulary.
        printTree(terminal, Json(json.begin(), json.begin() + shownOfLong), depth);
        terminal.printLine(
            fmt::format("{:{}}… and {} more, which --json gives", "", 2 * depth, grouped(json.size() - shownOfLong)));
        return;
    }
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

void printGraph(Terminal& terminal, const ModelGraph& graph)
{
    TextTable ports({"signature", "", "name", "dtype", "shape"});
    for (const ModelGraph::Signature& signature : graph.signatures) {
        for (const ModelGraph::Port& port : signature.inputs)
            ports.add({signature.name, "input", port.name, port.dtype, port.shapeText()});
        for (const ModelGraph::Port& port : signature.outputs)
            ports.add({signature.name, "output", port.name, port.dtype, port.shapeText()});
    }
    terminal.printLine("");
    if (graph.signatures.empty())
        terminal.printLine("It has no signatures.");
    else
        ports.print(terminal);
    TextTable ops({"op", ">count"});
    for (const auto& [op, count] : graph.commonestOps())
        ops.add({op, grouped(count)});
    terminal.printLine("");
    ops.print(terminal);
}

} // namespace

ExitStatus runInfo(Invocation& invocation)
{
    const Source source = invocation.view().findSource(invocation.progress);
    const DataSet data = invocation.open(source, invocation.view());
    const auto* records = std::get_if<IndexedRecordsPtr>(&data);
    std::vector<Problem> problems =
        records ? (*records)->buildIndex(invocation.progress).problems : evidentProblems(*std::get<TensorSetPtr>(data));
    Json json = describeSource(source, data);
    const std::optional<ModelGraph> graph =
        records ? std::nullopt : tryToReadGraph(std::get<TensorSetPtr>(data)->info(), problems, invocation.progress);
    if (graph)
        json.update(describeGraph(*graph));
    if (invocation.arguments.json) {
        invocation.terminal.print(json);
    } else {
        const Json files = json["files"];
        for (const char* key : {"files", "warnings", "signatures", "ops"})
            json.erase(key);
        for (const char* key : {"tags", "assets"}) {
            if (json.contains(key) && json[key].empty())
                json.erase(key);
        }
        printTree(invocation.terminal, json, 0);
        if (graph)
            printGraph(invocation.terminal, *graph);
        printFiles(invocation.terminal, files);
    }
    return invocation.report(problems);
}

} // namespace tensorscope::cli
