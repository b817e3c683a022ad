#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "app/cli/two_sides.h"
#include "model/analysis/reports/comparison_report.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

std::string statusOf(const ColumnChange& change)
{
    if (change.status != Change::Changed)
        return std::string(changeName(change.status));
    return change.hasDrifted() ? "drifted" : "noise";
}

ExitStatus printComparison(Invocation& invocation, const ComparedRecords& compared)
{
    const RecordComparison& comparison = compared.comparison;
    for (const std::string& warning : compared.warnings)
        invocation.terminal.tell("warning: " + warning);
    if (invocation.arguments.json) {
        invocation.terminal.print(comparisonJson(comparison));
    } else {
        TextTable table({"column", "status", ">distance", ">noise", "note"});
        for (const ColumnChange& change : comparison.columns)
            table.add({change.name, statusOf(change), fmt::format("{:.3f}", change.distance),
                       fmt::format("{:.3f}", change.noise), change.note()});
        table.print(invocation.terminal);
        if (const std::string drift = comparison.driftVerdict(); !drift.empty())
            invocation.terminal.printLine(drift);
        invocation.terminal.printLine(comparison.verdict());
    }
    return std::max(invocation.report(comparison.problems),
                    comparison.haveSameRecords ? ExitStatus::Fine : ExitStatus::Faulty);
}

TextTable changeTable(const ComparedTensors& compared)
{
    TextTable table({"tensor", "status", ">max |A-B|", ">|A-B| / |A|", ">cosine", "note"});
    for (const TensorChange& change : compared.comparison.tensors) {
        const std::optional<Distance>& distance = change.distance;
        table.add({change.label, std::string(changeName(change.status)), distance ? rounded(distance->largest) : "",
                   distance ? rounded(distance->relative) : "", distance ? fmt::format("{:.6f}", distance->cosine) : "",
                   change.note(*compared.a, *compared.b)});
    }
    return table;
}

ExitStatus printComparison(Invocation& invocation, const JudgedTensors& judged, bool isFiltered)
{
    const TensorComparison& comparison = judged.compared.comparison;
    const bool differ = std::ranges::any_of(comparison.tensors, &TensorChange::isDifference);
    if (invocation.arguments.json) {
        invocation.terminal.print(comparisonJson(comparison, judged.overview, *judged.compared.b));
    } else {
        ComparedTensors listed = judged.compared;
        std::erase_if(listed.comparison.tensors, [isFiltered](const TensorChange& change) {
            return !isFiltered && !change.isDifference() && !change.twin;
        });
        if (!listed.comparison.tensors.empty())
            changeTable(listed).print(invocation.terminal);
        if (isFiltered)
            invocation.terminal.printLine(fmt::format(
                "The filter holds for {} of {}.", grouped(comparison.tensors.size()), counted(judged.total, "tensor")));
        invocation.terminal.printLine(judged.overview.verdict);
    }
    return std::max(invocation.report(comparison.problems), differ ? ExitStatus::Faulty : ExitStatus::Fine);
}

} // namespace

ExitStatus runDiff(Invocation& invocation)
{
    const TwoSides sides = compareSides(invocation);
    if (const auto* records = std::get_if<ComparedRecords>(&sides.result))
        return printComparison(invocation, *records);
    return printComparison(invocation, std::get<JudgedTensors>(sides.result), sides.isFiltered);
}

} // namespace tensorscope::cli
