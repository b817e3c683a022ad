#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/query/questions.h"

namespace tensorscope::cli {

ExitStatus runRank(Invocation& invocation)
{
    if (invocation.arguments.target.empty())
        throw Error("Say what is to be predicted, with --target EXPR.");
    const Ranking ranking =
        rankSelection(invocation.openRecords(), invocation.view(), invocation.arguments.target, invocation.progress);
    if (invocation.arguments.json) {
        invocation.terminal.print(rankingJson(ranking));
    } else {
        TextTable table({"column", ">score", "note"});
        for (const RankedColumn& column : ranking.columns)
            table.add({column.name, fmt::format("{:.3f}", column.score), column.note()});
        table.print(invocation.terminal);
    }
    return invocation.report(ranking.problems);
}

} // namespace tensorscope::cli
