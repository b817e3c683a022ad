#include "model/items/model_lists.h"

#include "model/analysis/summary/ridge.h"
#include "model/items/result_lists.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

/// What a family's row shows, worked out once for the rows that come into view.
struct FamilyRow {
    FamilyFacts facts;
    std::optional<Summary> summary;
    std::vector<float> deviations;
};

Summary summaryOfPooled(const WeightFigures& pooled, DType dtype)
{
    return {.dtype = dtype,
            .values = pooled.finite + pooled.nan + pooled.infinite,
            .numbers = NumberFigures{.nan = pooled.nan,
                                     .infinite = pooled.infinite,
                                     .zeros = pooled.zeros,
                                     .finite = pooled.finite,
                                     .min = pooled.min,
                                     .max = pooled.max,
                                     .mean = pooled.mean,
                                     .deviation = pooled.deviation,
                                     .norm = pooled.norm}};
}

FamilyRow familyRow(const TensorSetInfo& tensors, const FiguresResult::Statistics& statistics, Family family)
{
    const std::vector<TensorId> ids = family.ids();
    FamilyRow row{FamilyFacts::of(tensors, ids)};
    ModelFigures figures; // Of the members alone, who are numbered anew to match.
    for (Family::Member& member : family.members) {
        figures.push_back(statistics[member.id] ? WeightFigures::of(*statistics[member.id]) : std::nullopt);
        member.id = figures.size() - 1;
    }
    const std::optional<WeightFigures> pooled = pooledFigures(figures, family.ids());
    if (!pooled)
        return row;
    row.summary = summaryOfPooled(*pooled, tensors.tensors[ids.front()].dtype);
    std::vector<CurvePoint> points = figureByDepth(family, figures, LayerFigure::Deviation);
    for (CurvePoint& point : points)
        point.value = std::isfinite(point.value) ? point.value : 0;
    const double greatest = std::ranges::max(points, {}, &CurvePoint::value).value;
    for (const std::size_t i : spreadPositions(points.size(), 96))
        row.deviations.push_back(greatest > 0 ? static_cast<float>(points[i].value / greatest) : 0);
    return row;
}

class FamilyRows {
public:
    FamilyRows(TensorSetPtr tensors, std::shared_ptr<const FiguresResult::Statistics> statistics,
               std::shared_ptr<const Folding> folding)
        : m_tensors(std::move(tensors)), m_statistics(std::move(statistics)), m_folding(std::move(folding))
    {
    }

    ListCell cell(std::size_t family, int column)
    {
        const FamilyRow& row = rowOf(family);
        switch (column) {
        case 1: return ListCell::ofText(row.facts.type, Tone::Muted);
        case 2: return ListCell::ofText(row.facts.shape);
        case 3: return ListCell::ofCount(row.facts.values);
        case 4: return {qs(humanSize(row.facts.bytes)), static_cast<Number>(row.facts.bytes)};
        case 5:
            return row.summary
                       ? ListCell{.tone = Tone::Muted, .bars = row.deviations, .tip = QObject::tr("Std by depth")}
                       : ListCell();
        default: return row.summary ? ListCell::ofFigure(*row.summary, tensorListFigures.at(column - 6)) : ListCell();
        }
    }

private:
    const FamilyRow& rowOf(std::size_t family)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_rows.contains(family))
            m_rows[family] = familyRow(m_tensors->info(), *m_statistics, m_folding->families[family]);
        return m_rows[family];
    }

    TensorSetPtr m_tensors;
    std::shared_ptr<const FiguresResult::Statistics> m_statistics;
    std::shared_ptr<const Folding> m_folding;
    std::mutex m_mutex;
    std::map<std::size_t, FamilyRow> m_rows;
};

ListCell settingCell(const Json& value)
{
    if (value.is_number())
        return {qs(value.is_number_integer() ? value.dump() : fmt::format("{:.6g}", value.get<double>())),
                value.get<double>()};
    if (value.is_null())
        return {};
    return ListCell::ofText(value.is_string() ? value.get<std::string>() : value.dump());
}

} // namespace

ListContent foldedTensorList(const TensorSetPtr& tensors,
                             const std::shared_ptr<const FiguresResult::Statistics>& statistics,
                             const std::shared_ptr<const Folding>& folding, const std::set<std::string>& unfolded)
{
    ListContent list = tensorList(tensors, statistics);
    const std::size_t count = statistics->size();
    const auto isOpen =
        std::make_shared<std::vector<bool>>(count + folding->families.size()); // For a member: of its family.
    list.headings[5].title = QObject::tr("Values; std by layer");
    list.items.clear();
    for (const FoldedRow& row : folding->rows) {
        list.items.push_back(row.family ? count + *row.family : row.first);
        if (!row.family || unfolded.empty() || !unfolded.contains(folding->families[*row.family].pattern()))
            continue;
        (*isOpen)[list.items.back()] = true;
        for (const Family::Member& member : folding->families[*row.family].members) {
            list.items.push_back(member.id);
            (*isOpen)[member.id] = true;
        }
    }
    const auto families = std::make_shared<FamilyRows>(tensors, statistics, folding);
    list.cell = [ofTensor = list.cell, families, folding, isOpen, count](std::size_t item, int column) {
        if (item >= count && column > 0)
            return families->cell(item - count, column);
        ListCell cell = ofTensor(item < count ? item : folding->families[item - count].members.front().id, column);
        if (item >= count)
            return ListCell{.text = shown(folding->families[item - count].pattern()),
                            .tone = cell.tone,
                            .icon = (*isOpen)[item] ? "unfolded" : "folded"};
        if (column == 0)
            cell.icon = (*isOpen)[item] ? "member" : "tensor";
        return cell;
    };
    return list;
}

ListContent scopeChangeList(const std::vector<ScopeChange>& scopes)
{
    ListContent list{
        {textHeading(QObject::tr("Scope"), 20), {QObject::tr("Differ"), 10}, {QObject::tr("|A−B| / |A|"), 12}}};
    list.listAll(scopes.size());
    std::ranges::stable_partition(list.items, [&scopes](std::size_t item) { return scopes[item].different > 0; });
    list.cell = [all = std::make_shared<const std::vector<ScopeChange>>(scopes)](std::size_t item, int column) {
        const ScopeChange& scope = (*all)[item];
        ListCell cell;
        if (column == 0)
            cell = ListCell::ofText(scope.scope);
        else if (column == 1)
            cell = {QObject::tr("%1 of %2").arg(qs(grouped(scope.different)), qs(grouped(scope.weights))),
                    static_cast<Number>(scope.different)};
        else if (scope.movement)
            cell = ListCell::ofNumber(scope.movement->relative());
        if (scope.different == 0)
            cell.tone = Tone::Muted;
        return cell;
    };
    return list;
}

ListContent neighbourList(const std::vector<Neighbour>& neighbours, const std::shared_ptr<const IdNames>& names)
{
    ListContent list{{{QObject::tr("Row")}, {QObject::tr("Cosine")}, textHeading(QObject::tr("Token"), 24)}};
    list.listAll(neighbours.size());
    list.cell = [neighbours, names](std::size_t item, int column) -> ListCell {
        const auto [row, cosine] = neighbours[item];
        if (column == 0)
            return ListCell::ofCount(row);
        if (column == 1)
            return {QString::number(cosine, 'f', 4), cosine};
        const std::string* token = names ? names->find(row) : nullptr;
        return token ? ListCell::ofText(*token) : ListCell();
    };
    return list;
}

ListContent trialList(const std::shared_ptr<const Trials>& trials)
{
    ListContent list{{textHeading(QObject::tr("Run"), 12)}};
    for (const Trials::Trial& trial : trials->trials)
        list.headings.front().width = std::clamp(static_cast<int>(trial.run.size()), list.headings.front().width, 40);
    for (std::size_t i = 0; i < trials->settingNames.size(); ++i) {
        const auto isNumber = [i](const Trials::Trial& trial) { return trial.settings[i].is_number(); };
        list.headings.push_back(
            {shown(trials->settingNames[i], 100), 12, std::ranges::any_of(trials->trials, isNumber)});
    }
    for (const std::string& name : trials->metricNames)
        list.headings.push_back({QObject::tr("last %1").arg(shown(name, 100))});
    list.listAll(trials->trials.size());
    list.cell = [trials](std::size_t item, int column) {
        const Trials::Trial& trial = trials->trials[item];
        if (column == 0)
            return ListCell::ofText(trial.run);
        const std::size_t setting = column - 1;
        if (setting < trial.settings.size())
            return settingCell(trial.settings[setting]);
        const std::optional<double> metric = trial.metrics[setting - trial.settings.size()];
        return metric ? ListCell::ofNumber(*metric) : ListCell();
    };
    return list;
}

} // namespace tensorscope
