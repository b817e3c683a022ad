#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/checks/filter_text.h"
#include "model/analysis/reports/comparison_report.h"
#include "model/data/text.h"
#include "model/query/view_comparison.h"
#include "model/view/view_file.h"

namespace tensorscope::cli {
namespace {

ExitStatus printComparison(Invocation& invocation, const ComparedRecords& compared)
{
    const RecordComparison& comparison = compared.comparison;
    for (const std::string& warning : compared.warnings)
        invocation.terminal.tell("warning: " + warning);
    if (invocation.arguments.json) {
        invocation.terminal.print(comparisonJson(comparison));
    } else {
        TextTable table({"column", "status", ">distance", "note"});
        for (const ColumnChange& change : comparison.columns)
            table.add({change.name, std::string(changeName(change.status)), fmt::format("{:.3f}", change.distance),
                       change.note()});
        table.print(invocation.terminal);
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
        if (change.status != Change::Same || change.twin) {
            table.add({change.label, std::string(changeName(change.status)), distance ? rounded(distance->largest) : "",
                       distance ? rounded(distance->relative) : "",
                       distance ? fmt::format("{:.6f}", distance->cosine) : "", change.note(*compared.a, *compared.b)});
        }
    }
    return table;
}

ExitStatus printComparison(Invocation& invocation, const ComparedTensors& compared)
{
    const TensorComparison& comparison = compared.comparison;
    const bool differ = std::ranges::any_of(comparison.tensors, [](const TensorChange& change) {
        return change.status != Change::Same || !change.doubt.empty();
    });
    if (invocation.arguments.json) {
        invocation.terminal.print(comparisonJson(comparison, *compared.b));
    } else {
        if (differ ||
            std::ranges::any_of(comparison.tensors, [](const TensorChange& change) { return change.twin.has_value(); }))
            changeTable(compared).print(invocation.terminal);
        invocation.terminal.printLine(comparison.verdict());
    }
    return std::max(invocation.report(comparison.problems), differ ? ExitStatus::Faulty : ExitStatus::Fine);
}

/// As their paths give them, before any option.
std::pair<View, View> sidesOf(const Arguments& arguments, const Progress& progress)
{
    const std::vector<Path>& paths = arguments.paths;
    if (paths.size() == 1 && isViewFile(paths.front())) {
        if (const View view = readView(paths.front(), progress); !view.comparison.paths.empty())
            return view.comparedSides();
    }
    if (arguments.b.pathsOfA == 0 ? paths.size() != 2 : paths.size() <= arguments.b.pathsOfA)
        throw Error("diff takes two paths, A and B. Put a glob in quotes, so that it counts as one.");
    const auto firstOfB =
        paths.begin() + std::max<std::ptrdiff_t>(1, static_cast<std::ptrdiff_t>(arguments.b.pathsOfA));
    const View a = viewOfPaths({paths.begin(), firstOfB}, progress);
    View b = viewOfPaths({firstOfB, paths.end()}, progress);
    if (!isViewFile(*firstOfB)) // Values that are read in two ways would all differ.
        copyParts(a, readingParts.with({ViewPart::Type, ViewPart::Columns, ViewPart::Shaping}), b);
    return {a, b};
}

} // namespace

ExitStatus runDiff(Invocation& invocation)
{
    const auto [plainA, plainB] = sidesOf(invocation.arguments, invocation.progress);
    const View a = invocation.withOptions(plainA);
    View b = invocation.withOptions(plainB);
    const OptionsOfB& own = invocation.arguments.b;
    b.pick = own.pick.value_or(b.pick);
    b.split = own.split.value_or(b.split);
    if (own.where)
        b.where = bothFilters(plainB.where, *own.where);
    if (changedParts(plainA, plainB).meets(selectingParts.without(openingParts))) { // These two change A only.
        const bool isViewOfItsOwn =
            invocation.arguments.paths.size() == 1 || isViewFile(invocation.arguments.paths.back());
        b.transposes = isViewOfItsOwn ? plainB.transposes : std::vector<std::string>();
        b.renames = isViewOfItsOwn ? plainB.renames : std::vector<std::string>();
    }

    const DataSet dataOfA = invocation.open(a);
    const DataSet dataOfB = invocation.open(b);
    return std::visit(
        [&](const auto& set) {
            return printComparison(invocation, compareViews(set, a, dataOfB, b, invocation.progress));
        },
        dataOfA);
}

} // namespace tensorscope::cli
