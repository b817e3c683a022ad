#include "model/items/result_lists.h"

#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

ListCell changeCell(Change change)
{
    switch (change) {
    case Change::Same: return {.text = QObject::tr("same"), .tone = Tone::Muted};
    case Change::Close: return {.text = QObject::tr("close"), .tone = Tone::Muted};
    case Change::Changed: return {.text = QObject::tr("changed")};
    case Change::OnlyInA: return {.text = QObject::tr("only in A"), .tone = Tone::Warning};
    case Change::OnlyInB: return {.text = QObject::tr("only in B"), .tone = Tone::Warning};
    case Change::OtherShape: return {.text = QObject::tr("other shape"), .tone = Tone::Warning};
    case Change::Unsupported: return {.text = QObject::tr("unsupported"), .tone = Tone::Muted};
    case Change::OtherDType: break;
    }
    return {.text = QObject::tr("other type"), .tone = Tone::Warning};
}

ListCell nameCell(const TensorInfo& tensor)
{
    return {.text = shown(tensor.label()),
            .tone = tensor.role == Role::Weight ? Tone::Plain : Tone::Muted,
            .tip = shown(tensor.name)};
}

/// In digits, which are wider than most letters.
int widthOfNames(const TensorSetInfo& tensors)
{
    std::size_t longest = 0;
    for (const TensorInfo& tensor :
         std::span(tensors.tensors).first(std::min<std::size_t>(tensors.tensors.size(), 1000)))
        longest = tensor.role == Role::Weight ? std::max(longest, tensor.label().size()) : longest;
    return static_cast<int>(std::clamp<std::size_t>(longest * 9 / 10 + 7, 24, 50));
}

ListCell problemCell(const Problem& problem, int column)
{
    switch (column) {
    case 0: return {.text = QObject::tr("Damage"), .tone = Tone::Bad, .icon = "error"};
    case 1:
        return {.text = shown(problem.tensor.value_or(problem.file.filename().native())),
                .tip = shown(problem.file.native())};
    default: break;
    }
    Problem shortened = problem;
    shortened.file = problem.tensor ? problem.file.filename() : Path();
    shortened.tensor.reset();
    const std::string text = shortened.text();
    return ListCell::ofText(problem.tensor ? text : text.substr(2));
}

} // namespace

ListContent overviewList(const std::shared_ptr<const RecordStatistics>& statistics, const ColumnHints& hints)
{
    static constexpr std::array figures = {Figure::Min,      Figure::Median,        Figure::Max,
                                           Figure::Mean,     Figure::Deviation,     Figure::Nan,
                                           Figure::Distinct, Figure::LowerQuartile, Figure::UpperQuartile};
    ListContent list{{textHeading(QObject::tr("Feature"), 24),
                      textHeading(QObject::tr("Type"), 8),
                      {QObject::tr("Present"), 8},
                      {QObject::tr("Length"), 10},
                      textHeading(QObject::tr("Distribution"), 15),
                      {QObject::tr("Min")},
                      {QObject::tr("Median")},
                      {QObject::tr("Max")},
                      {QObject::tr("Mean")},
                      {QObject::tr("Std")},
                      {QObject::tr("NaN"), 6},
                      {QObject::tr("Distinct")},
                      {QObject::tr("25%")},
                      {QObject::tr("75%")},
                      {QObject::tr("Values"), 12},
                      textHeading(QObject::tr("Commonest"), 44)}};
    list.listAll(statistics->columns.size());
    list.cell = [statistics, hints](std::size_t item, int column) -> ListCell {
        const auto& [profile, summary] = statistics->columns[item];
        switch (column) {
        case 0: return ListCell::ofText(profile.key.name);
        case 1: return ListCell::ofText(dtypeName(profile.key.dtype), Tone::Muted);
        case 2:
            return {qs(percentage(profile.present, statistics->records)),
                    static_cast<Number>(profile.present) / static_cast<Number>(statistics->records)};
        case 3: return ListCell::ofText(profile.lengthText());
        case 4: return {.bars = barHeights(summary, 32)};
        case 14: return ListCell::ofCount(summary.values);
        case 15: return ListCell::ofText(commonestText(summary, namesOf(hints, profile.key.name)));
        default: return ListCell::ofFigure(summary, figures.at(column - 5));
        }
    };
    return list;
}

ListContent tensorList(const TensorSetPtr& tensors, const std::shared_ptr<const FiguresResult::Statistics>& statistics)
{
    const bool hasStoredTypes = std::ranges::any_of(
        tensors->info().tensors, [](const TensorInfo& tensor) { return !tensor.storedType.empty(); });
    ListContent list{{textHeading(QObject::tr("Tensor"), widthOfNames(tensors->info())),
                      textHeading(QObject::tr("Type"), hasStoredTypes ? 15 : 8),
                      textHeading(QObject::tr("Shape"), 15),
                      {QObject::tr("Parameters"), 11},
                      {QObject::tr("Size"), 8},
                      textHeading(QObject::tr("Distribution"), 13),
                      {QObject::tr("NaN"), 7},
                      {QObject::tr("Inf"), 5},
                      {QObject::tr("Min")},
                      {QObject::tr("Max")},
                      {QObject::tr("Mean")},
                      {QObject::tr("Std")},
                      {QObject::tr("Norm")},
                      {QObject::tr("Zeros"), 7}}};
    list.listAll(statistics->size());
    list.cell = [tensors, statistics](std::size_t item, int column) -> ListCell {
        const TensorInfo& tensor = tensors->tensor(item);
        const TensorStatistics* own = (*statistics)[item].get();
        switch (column) {
        case 0: return nameCell(tensor);
        case 1: return ListCell::ofText(tensor.typeText(), Tone::Muted);
        case 2: return ListCell::ofText(shapeText(tensor.shape));
        case 3: return ListCell::ofCount(tensor.items());
        case 4: return {qs(humanSize(tensor.bytesInFile())), static_cast<Number>(tensor.bytesInFile())};
        case 5:
            if (!tensor.unsupported.empty())
                return {.text = QObject::tr("unsupported"), .tone = Tone::Muted, .tip = shown(tensor.unsupported)};
            if (own && own->problem)
                return {.text = QObject::tr("damaged"), .tone = Tone::Bad, .tip = shown(own->problem->message)};
            return own ? ListCell{.bars = barHeights(own->summary, 32)} : ListCell::ofText("…", Tone::Muted);
        default: return own ? ListCell::ofFigure(own->summary, tensorListFigures.at(column - 6)) : ListCell();
        }
    };
    return list;
}

std::span<const std::string_view> tensorListOrders()
{
    static constexpr auto orders =
        std::to_array<std::string_view>({"name_rank", "dtype", "shape", "values", "bytes", "", "nan", "inf", "min",
                                         "max", "mean", "std", "norm", "zeros / values"});
    return orders;
}

const Problem* problemAt(const Troubles& troubles, std::size_t item)
{
    return item < troubles.problems.size() ? &troubles.problems[item] : nullptr;
}

const Finding* findingAt(const Troubles& troubles, std::size_t item)
{
    const std::size_t first = troubles.problems.size();
    return item >= first && item - first < troubles.findings.size() ? &troubles.findings[item - first] : nullptr;
}

ListContent troubleList(const std::shared_ptr<const Troubles>& troubles)
{
    ListContent list{{textHeading(QObject::tr("Kind"), 11), textHeading(QObject::tr("Where"), 28),
                      textHeading(QObject::tr("What"), 50)}};
    list.listAll(troubles->count());
    list.cell = [troubles](std::size_t item, int column) -> ListCell {
        if (const Problem* problem = problemAt(*troubles, item))
            return problemCell(*problem, column);
        const Finding* finding = findingAt(*troubles, item);
        if (column == 0 && finding && finding->severity == Finding::Severity::Error)
            return {.text = QObject::tr("Error"), .tone = Tone::Bad, .icon = "error"};
        if (column == 0)
            return {.text = QObject::tr("Warning"), .tone = Tone::Warning, .icon = "warning"};
        if (!finding)
            return ListCell::ofText(
                column == 2 ? troubles->warnings[item - troubles->problems.size() - troubles->findings.size()] : "");
        return ListCell::ofText(column == 1 ? finding->column + finding->tensorLabel : finding->message);
    };
    return list;
}

ListContent columnChangeList(const std::shared_ptr<const RecordComparison>& comparison)
{
    ListContent list{{textHeading(QObject::tr("Feature"), 26),
                      textHeading(QObject::tr("Status"), 11),
                      {QObject::tr("Distance"), 8},
                      {QObject::tr("Noise"), 6},
                      textHeading(QObject::tr("In A"), 12),
                      textHeading(QObject::tr("In B"), 12),
                      textHeading(QObject::tr("What moved"), 30)}};
    list.listAll(comparison->columns.size());
    list.cell = [comparison](std::size_t item, int column) -> ListCell {
        const ColumnChange& change = comparison->columns[item];
        const std::optional<ColumnStatistics>& side = column == 4 ? change.a : change.b;
        const Tone tone = change.hasDrifted() ? Tone::Plain : Tone::Muted;
        switch (column) {
        case 0: return ListCell::ofText(change.name, tone);
        case 1:
            return change.status == Change::Changed
                       ? (change.hasDrifted() ? ListCell{.text = QObject::tr("drifted"), .tone = Tone::Warning}
                                              : ListCell{.text = QObject::tr("noise"), .tone = tone})
                       : changeCell(change.status);
        case 2: return {QString::number(change.distance, 'f', 3), change.distance, tone};
        case 3: return {QString::number(change.noise, 'f', 3), change.noise, Tone::Muted};
        case 6: return ListCell::ofText(change.note(), tone);
        default: return side ? ListCell{.bars = barHeights(side->summary, 32)} : ListCell();
        }
    };
    return list;
}

ListContent tensorChangeList(const std::shared_ptr<const TensorComparison>& comparison, const TensorSetPtr& a,
                             const TensorSetPtr& b)
{
    ListContent list{{textHeading(QObject::tr("Tensor"), 31),
                      textHeading(QObject::tr("Status"), 10),
                      {QObject::tr("|A−B| / |A|"), 10},
                      {QObject::tr("Max |A−B|"), 10},
                      {QObject::tr("Cosine"), 10},
                      textHeading(QObject::tr("Note"), 20)}};
    list.listAll(comparison->tensors.size());
    list.cell = [comparison, a, b](std::size_t item, int column) -> ListCell {
        const TensorChange& change = comparison->tensors[item];
        if (column == 0)
            return nameCell(change.tensor(*a, *b));
        if (column == 1 || column == 5)
            return column == 1 ? changeCell(change.status) : ListCell::ofText(change.note(*a, *b));
        if (!change.distance)
            return {};
        if (const double cosine = change.distance->cosine; column == 4)
            return std::isnan(cosine) ? ListCell::ofNumber(cosine) : ListCell{QString::number(cosine, 'f', 6), cosine};
        return ListCell::ofNumber(column == 2 ? change.distance->relative : change.distance->largest);
    };
    return list;
}

ListContent portList(const ModelGraph& graph)
{
    const auto rows = std::make_shared<std::vector<std::array<std::string, 6>>>();
    for (const ModelGraph::Signature& signature : graph.signatures) {
        for (const auto* ports : {&signature.inputs, &signature.outputs}) {
            const std::string side =
                (ports == &signature.inputs ? QObject::tr("input") : QObject::tr("output")).toStdString();
            for (const ModelGraph::Port& port : *ports)
                rows->push_back({signature.name, side, port.name, port.dtype, port.shapeText(), port.tensor});
        }
    }
    ListContent list{{textHeading(QObject::tr("Signature"), 16), textHeading(QObject::tr("Side"), 7),
                      textHeading(QObject::tr("Name"), 24), textHeading(QObject::tr("Type"), 8),
                      textHeading(QObject::tr("Shape"), 18), textHeading(QObject::tr("In the Graph"), 20)}};
    list.listAll(rows->size());
    list.cell = [rows](std::size_t item, int column) {
        return ListCell::ofText((*rows)[item].at(column), column % 2 == 0 ? Tone::Plain : Tone::Muted);
    };
    return list;
}

ListContent opList(const ModelGraph& graph)
{
    const auto ops = std::make_shared<const std::vector<std::pair<std::string, std::uint64_t>>>(graph.commonestOps());
    ListContent list{{{QObject::tr("Count"), 8}, textHeading(QObject::tr("Op"), 32)}};
    list.listAll(ops->size());
    list.cell = [ops](std::size_t item, int column) {
        const auto& [op, count] = (*ops)[item];
        return column == 0 ? ListCell::ofCount(count) : ListCell::ofText(op);
    };
    return list;
}

ListContent saveList(const std::shared_ptr<const Run>& run, const std::shared_ptr<const RunHealth>& health)
{
    ListContent list{{textHeading(QObject::tr("Save"), 11),
                      {run->hasSteps ? QObject::tr("Step") : QObject::tr("Save number"), run->hasSteps ? 7 : 12},
                      {QObject::tr("NaN or inf")},
                      textHeading(QObject::tr("Newly in"), 12)}};
    list.listAll(run->saves.size());
    list.cell = [run, health](std::size_t item, int column) -> ListCell {
        const Save& save = run->saves[item];
        if (column == 0)
            return ListCell::ofText(save.name);
        if (column == 1)
            return save.step ? ListCell{qs(rounded(*save.step)), *save.step} : ListCell::ofText("unknown", Tone::Muted);
        if (!save.tensors || item >= health->saves.size())
            return column == 3 ? ListCell::ofText(save.tensors ? "…" : save.failure.message,
                                                  save.tensors ? Tone::Muted : Tone::Bad)
                               : ListCell();
        const SaveHealth& own = health->saves[item];
        if (own.nonFinite == 0 && !own.report.problems.empty())
            return column == 3 ? ListCell::ofText(own.report.problems.front().message, Tone::Bad) : ListCell();
        if (column == 2)
            return {qs(grouped(own.nonFinite)), static_cast<Number>(own.nonFinite),
                    own.nonFinite > 0 ? Tone::Bad : Tone::Muted};
        QStringList names;
        for (const TensorId id : std::span(own.worse).first(std::min<std::size_t>(own.worse.size(), 30)))
            names << shown(save.tensors->tensor(id).label());
        return {.text = names.size() > 1 ? qs(counted(own.worse.size(), "tensor")) : names.join(""),
                .tip = names.join('\n')};
    };
    return list;
}

} // namespace tensorscope
