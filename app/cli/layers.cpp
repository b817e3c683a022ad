#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/layers/folding.h"
#include "model/analysis/layers/ties.h"
#include "model/analysis/layers/totals.h"
#include "model/analysis/reports/check_report.h"
#include "model/analysis/reports/model_report.h"
#include "model/analysis/summary/ridge.h"
#include "model/data/text.h"
#include "model/query/model_selection.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {
namespace {

/// "0.02 .. 0.058", with a bar for each layer.
std::string depthText(const std::vector<CurvePoint>& points)
{
    constexpr std::array bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double greatest = 0;
    for (const CurvePoint& point : points)
        greatest = std::isfinite(point.value) ? std::max(greatest, point.value) : greatest;
    if (points.empty())
        return {};
    std::string text;
    for (const std::size_t i : spreadPositions(points.size(), mostRidges)) {
        const double share = greatest == 0 ? 0 : points[i].value / greatest;
        text += std::isfinite(points[i].value) ? bars.at(std::lround(share * (bars.size() - 1))) : "!";
    }
    return fmt::format("{} {} {}", rounded(points.front().value), text, rounded(points.back().value));
}

TextTable foldedTable(const TensorSetInfo& tensors, const std::vector<Family>& families,
                      const std::map<TensorId, std::string>& ties, const ModelFigures* figures, LayerFigure figure)
{
    TextTable table(
        {"tensors", "dtype", "shape", ">values", ">size", figures ? std::string(layerFigureTitle(figure)) : ""});
    const auto add = [&](const std::string& name, const std::vector<TensorId>& ids, const std::string& remark) {
        const FamilyFacts facts = FamilyFacts::of(tensors, ids);
        table.add({name, facts.type, facts.shape, grouped(facts.values), humanSize(facts.bytes), remark});
    };
    for (const FoldedRow& row : foldedRows(families, naturalOrder(tensors))) {
        if (row.family) {
            const Family& family = families[*row.family];
            add(family.pattern(), family.ids(), figures ? depthText(figureByDepth(family, *figures, figure)) : "");
            continue;
        }
        const std::optional<WeightFigures> own = figures ? (*figures)[row.first] : std::nullopt;
        const std::optional<double> value = own ? own->value(figure) : std::nullopt;
        const std::string tie = ties.contains(row.first) ? ties.at(row.first) : "";
        add(tensors.tensors[row.first].label(), {row.first},
            value ? rounded(*value) + (tie.empty() ? "" : ", " + tie) : tie);
    }
    return table;
}

ExitStatus listFamilies(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    Progress& progress = invocation.progress;
    const TensorSetPtr stored = invocation.openTensors();
    const TensorSetPtr tensors = selectTensors(stored, invocation.view(), progress);
    std::vector<Problem> problems = evidentProblems(*tensors);
    std::optional<ModelFigures> figures;
    if (arguments.figure) {
        const TensorSetPtr before =
            arguments.figure == LayerFigure::Change ? saveBefore(invocation.view(), progress) : nullptr;
        const std::vector<TensorStatistics> statistics =
            summariseTensors(*tensors, {.hasDistribution = false}, progress);
        for (const TensorStatistics& own : statistics) {
            if (own.problem)
                problems.push_back(*own.problem);
        }
        figures = figuresOf(statistics);
        if (before)
            addMovements(*before, *tensors, *figures, progress);
    }
    const TensorSetInfo& info = tensors->info();
    const std::vector<Family> families = familiesOfSelection(stored, info, invocation.view(), progress);
    const std::map<TensorId, std::string> ties = findTies(*tensors, families, progress);
    const ModelFigures* known = figures ? &*figures : nullptr;
    const LayerFigure figure = arguments.figure.value_or(LayerFigure::Deviation);
    if (arguments.json) {
        invocation.terminal.print(layersJson(info, families, ties, known, figure));
    } else {
        foldedTable(info, withExpertsPooled(families), ties, known, figure).print(invocation.terminal);
        invocation.terminal.printLine(Totals::of(info, info.allTensors()).text() + ".");
    }
    return invocation.report(problems);
}

TextTable mapTable(const Run& run, const LayerMap& map)
{
    std::vector<std::string> headings = {std::string(run.axisName())};
    for (const Save& save : run.saves)
        headings.push_back(">" + (save.step ? std::to_string(*save.step) : "?"));
    TextTable table(headings);
    for (std::size_t layer = 0; layer < map.layers.size(); ++layer) {
        std::vector<std::string> cells = {map.layers[layer]};
        for (std::size_t save = 0; save < map.saves; ++save) {
            const LayerMap::Cell& cell = map.at({layer, save});
            const bool isGrowth = map.showsGrowth() && std::isfinite(cell.value);
            cells.push_back(!cell.tensor ? "" : isGrowth ? fmt::format("{:.3g}x", cell.growth) : rounded(cell.value));
        }
        table.add(std::move(cells));
    }
    return table;
}

ExitStatus mapRun(Invocation& invocation)
{
    const LayerFigure figure = invocation.arguments.figure.value_or(LayerFigure::Deviation);
    const Run run = invocation.openRun();
    const RunHealth health = checkRun(run, {}, invocation.progress);
    const RunFigures figures =
        figure == LayerFigure::Change ? withMovements(run, health.figures(), invocation.progress) : health.figures();
    const LayerMap map = mapLayers(run, figures, figure, invocation.arguments.family, invocation.progress);
    if (invocation.arguments.json) {
        invocation.terminal.print(layerMapJson(run, map));
    } else {
        mapTable(run, map).print(invocation.terminal);
        invocation.terminal.printLine(map.verdict);
    }
    return invocation.report(pooledReport(health).problems);
}

} // namespace

ExitStatus runLayers(Invocation& invocation)
{
    if (!invocation.arguments.allSteps && !invocation.arguments.family.empty())
        throw Error("--family has no effect without --all-steps.");
    return invocation.arguments.allSteps ? mapRun(invocation) : listFamilies(invocation);
}

} // namespace tensorscope::cli
