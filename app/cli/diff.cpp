#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/checks/filter_text.h"
#include "model/analysis/reports/comparison_report.h"
#include "model/data/text.h"
#include "model/query/tensor_filter.h"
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

struct Sides {
    View a;
    View b;
    Comparison options; ///< Those of a view that was saved with its comparison.
};

/// As their paths give them, before any option.
Sides sidesOf(const Arguments& arguments, const Progress& progress)
{
    const std::vector<Path>& paths = arguments.paths;
    if (paths.size() == 1 && isViewFile(paths.front())) {
        if (const View view = readView(paths.front(), progress); !view.comparison.paths.empty()) {
            const auto [a, b] = view.comparedSides();
            return {a, b, view.comparison};
        }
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
    auto [plainA, plainB, options] = sidesOf(invocation.arguments, invocation.progress);
    View a = invocation.withOptions(plainA);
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
    if (const auto* records = std::get_if<IndexedRecordsPtr>(&dataOfA)) {
        if (invocation.arguments.tolerance)
            throw Error("--tolerance is for checkpoints, and these are records.");
        return printComparison(invocation, compareViews(*records, a, dataOfB, b, invocation.progress));
    }
    if (invocation.arguments.tolerance)
        options.tolerance = invocation.arguments.tolerance;
    if (isAboutComparison(a.where)) { // It can only be applied afterwards.
        if (own.where)
            throw Error("--where-b cannot go with a filter on the figures of the comparison, which is for both sides.");
        options.where = bothFilters(options.where, a.where);
        a.where.clear();
        b.where.clear();
    }
    ComparedTensors compared = compareViews(std::get<TensorSetPtr>(dataOfA), a, dataOfB, b, invocation.progress);
    return printComparison(invocation, judge(std::move(compared), options, invocation.progress),
                           !options.where.empty());
}

} // namespace tensorscope::cli
