#include "model/analysis/checks/tensor_checks.h"
#include "model/analysis/checks/waiver.h"
#include "model/analysis/layers/totals.h"
#include "model/analysis/summary/summary_text.h"
#include "model/analysis/tensors/purpose.h"
#include "model/data/text.h"
#include "model/export/report/report.h"
#include "model/export/report/report_parts.h"
#include "model/export/report/svg_charts.h"
#include "model/query/tensor_selection.h"

namespace tensorscope {
namespace {

constexpr std::size_t mostTensorRows = 1000;
constexpr std::size_t mostCurveCards = 60;

Html curveCards(const std::vector<Curve>& curves)
{
    Html cards;
    for (const Curve& curve : std::span(curves).first(std::min(mostCurveCards, curves.size())))
        cards += cardOf(curve.name, lineChart(curve.segments.front()));
    return cardGrid(cards) + omissionNote(mostCurveCards, curves.size(), "chart");
}

Html depthSection(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics, const Progress& progress)
{
    const ModelFigures figures = figuresOf(statistics);
    std::vector<Curve> curves;
    for (const Family& family : withExpertsPooled(findFamilies(tensors.info(), progress))) {
        if (const TensorInfo& first = tensors.tensor(family.members.front().id);
            first.role == Role::Weight && isWeightMatrix(first))
            curves.push_back(
                {.name = family.pattern(), .segments = {figureByDepth(family, figures, LayerFigure::Deviation)}});
    }
    return curves.empty() ? Html() : sectionOf("Standard deviation by depth", curveCards(curves));
}

Html tensorCards(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics)
{
    std::vector<TensorId> ids = tensors.info().allTensors();
    std::ranges::stable_partition(ids, [&tensors](TensorId id) { return tensors.tensor(id).role == Role::Weight; });
    Html cards;
    for (const TensorId id : std::span(ids).first(std::min(mostTensorRows, ids.size()))) {
        const TensorInfo& tensor = tensors.tensor(id);
        const Summary& summary = statistics[id].summary;
        Html content = mutedLine(fmt::format(
            "{} {}", tensor.storedType.empty() ? dtypeName(tensor.dtype) : tensor.storedType, shapeText(tensor.shape)));
        if (figureValue(summary, Figure::Mean))
            content += distributionChart({&summary}) +
                       mutedLine(fmt::format("min {}, max {}, mean {}, std {}", figureText(summary, Figure::Min),
                                             figureText(summary, Figure::Max), figureText(summary, Figure::Mean),
                                             figureText(summary, Figure::Deviation)));
        cards += cardOf(tensor.label(), content);
    }
    return cardGrid(cards) + omissionNote(mostTensorRows, ids.size(), "tensor");
}

Html scopeTable(const std::vector<ScopeChange>& scopes)
{
    double greatest = 0;
    for (const ScopeChange& scope : scopes)
        greatest = std::max(
            greatest, scope.movement && std::isfinite(scope.movement->relative()) ? scope.movement->relative() : 0);
    std::vector<std::vector<Html>> rows;
    for (const ScopeChange& scope : std::span(scopes).first(std::min(mostTensorRows, scopes.size()))) {
        const double change = scope.movement ? scope.movement->relative() : 0;
        rows.push_back({scope.scope, fmt::format("{} of {}", grouped(scope.different), grouped(scope.weights)),
                        scope.movement ? rounded(change) : "",
                        greatest > 0 && std::isfinite(change) ? barChart(change / greatest) : Html()});
    }
    return Html::table({"Scope", ">Differ", ">|A−B| / |A|", ""}, rows) +
           omissionNote(mostTensorRows, scopes.size(), "scope");
}

} // namespace

Report reportOfModel(const TensorSetPtr& stored, const View& view, const std::string& command, Progress& progress)
{
    const TensorSetPtr tensors = selectTensors(stored, view, progress);
    const std::vector<TensorStatistics> statistics = summariseTensors(*tensors, {}, progress);
    CheckReport check = checkTensors(*tensors, statistics, progress);
    check.waived = waive(check.findings, view.waivers);
    const Html body = mutedLine(Totals::of(tensors->info(), tensors->info().allTensors()).text()) +
                      findingsSection(check, [](const Finding&) { return Html(); }) +
                      depthSection(*tensors, statistics, progress) +
                      sectionOf("Tensors", tensorCards(*tensors, statistics)) + commandSection(command);
    return {body.page(distinctEnds({view.fullName()}, 1).front()), check.problems};
}

Report reportOfComparison(const JudgedTensors& judged, const View& a, const View& b, const std::string& command)
{
    const TensorComparison& comparison = judged.compared.comparison;
    Html body = sidesLine(a, b) + Html::element("p", Html::element("b", judged.overview.verdict)) +
                damageList(comparison.problems);
    body += sectionOf("By layer", scopeTable(judged.overview.scopes));
    if (!judged.overview.byDepth.empty())
        body += sectionOf("Change by depth", curveCards(judged.overview.byDepth));
    std::vector<std::vector<Html>> rows;
    for (const TensorChange& change : comparison.tensors) {
        if (const std::optional<Distance>& distance = change.distance;
            change.isDifference() && rows.size() < mostTensorRows)
            rows.push_back({change.label, changeName(change.status), distance ? rounded(distance->relative) : "",
                            distance ? rounded(distance->largest) : "",
                            distance ? fmt::format("{:.6f}", distance->cosine) : "",
                            change.note(*judged.compared.a, *judged.compared.b)});
    }
    const auto different =
        static_cast<std::size_t>(std::ranges::count_if(comparison.tensors, &TensorChange::isDifference));
    if (different > 0)
        body += sectionOf("Tensors that differ",
                          Html::table({"Tensor", "Status", ">|A−B| / |A|", ">Max |A−B|", ">Cosine", "Note"}, rows) +
                              omissionNote(mostTensorRows, different, "tensor"));
    return {(body + commandSection(command)).page(comparisonTitle(a, b)), comparison.problems};
}

} // namespace tensorscope
