#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/query/questions.h"

namespace tensorscope::cli {
namespace {

/// Piece by piece, since the JSON of a million groups would take far more memory than they do.
void printGroupsJson(Invocation& invocation, const GroupedRecords& result)
{
    std::string text = fmt::format(R"({{"records": {}, "groups": [)", result.groups.records);
    for (const std::size_t group : result.groups.order) {
        text += (group == result.groups.order.front() ? "\n" : ",\n") + notation::dump(result.jsonOf(group));
        if (text.size() > MiB)
            invocation.terminal.put(std::exchange(text, {}));
    }
    invocation.terminal.put(text + "\n]}\n");
}

TextTable groupTable(const GroupedRecords& result)
{
    const Groups& groups = result.groups;
    std::vector<std::string> headings;
    for (const GroupedRecords::Key& key : result.by)
        headings.push_back(key.expression);
    headings.insert(headings.end(), {">records", ">share"});
    for (const Groups::Figures& column : groups.columns)
        headings.push_back('>' + column.title());
    TextTable table(headings);
    for (const std::size_t group : groups.order) {
        std::vector<std::string> cells;
        for (const KeyValue& value : result.valuesOf(group))
            cells.push_back(result.textOf(value, cells.size()));
        cells.insert(cells.end(), {grouped(groups.sizes[group]), percentage(groups.sizes[group], groups.records)});
        for (const Groups::Figures& column : groups.columns)
            cells.push_back(column.meanText(group));
        table.add(cells);
    }
    return table;
}

} // namespace

ExitStatus runGroup(Invocation& invocation)
{
    if (invocation.arguments.by.empty())
        throw Error("Say what to group by, with --by EXPR.");
    const GroupedRecords result =
        groupSelection(invocation.openRecords(), invocation.view(), invocation.arguments.by, invocation.progress);
    if (invocation.arguments.json)
        printGroupsJson(invocation, result);
    else
        groupTable(result).print(invocation.terminal);
    return invocation.report(result.groups.problems);
}

} // namespace tensorscope::cli
