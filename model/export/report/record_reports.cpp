#include "model/analysis/checks/waiver.h"
#include "model/analysis/summary/summary_text.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/export/report/report.h"
#include "model/export/report/report_parts.h"
#include "model/export/report/svg_charts.h"
#include "model/query/questions.h"

namespace tensorscope {
namespace {

constexpr std::size_t mostColumnCards = 500;
constexpr std::size_t examplesOfFinding = 3;

ColumnHint hintOf(const RecordSet& records, const std::string& column)
{
    const ColumnHints& hints = records.info().hints;
    return hints.contains(column) ? hints.at(column) : ColumnHint();
}

std::string exampleOf(const std::optional<Array>& cell)
{
    constexpr std::size_t mostItems = 8;
    if (!cell)
        return "no value";
    std::vector<std::string> items;
    for (std::size_t i = 0; i < std::min(mostItems, cell->values.size); ++i) {
        const bool isString = !isNumeric(cell->dtype());
        const std::string_view bytes = isString ? cell->values.strings()[i] : "";
        items.push_back(
            isString ? commonValueText({.text = std::string(bytes.substr(0, longestKeptValue)), .size = bytes.size()},
                                       DType::String, nullptr)
                     : notation::numberText(numberAt(cell->values, i),
                                            isInteger(cell->dtype()) || isFloat(cell->dtype()) ? cell->dtype()
                                                                                               : DType::Float64));
    }
    if (cell->values.size == 1)
        return items.front();
    return fmt::format("[{}{}]", fmt::join(items, ", "),
                       cell->values.size > mostItems ? fmt::format(", … {} in all", grouped(cell->values.size)) : "");
}

/// What the first records of each finding hold in its column.
using Examples = std::map<std::pair<RecordNumber, std::string>, std::string>;

Examples examplesOf(const RecordSet& records, const std::vector<Finding>& findings, Progress& progress)
{
    std::multimap<RecordNumber, std::string> wanted;
    std::vector<std::string> names;
    for (const Finding& finding : findings) {
        names.push_back(finding.column);
        for (const RecordNumber number : finding.records.first(finding.column.empty() ? 0 : examplesOfFinding))
            wanted.emplace(number, finding.column);
    }
    Examples examples;
    const auto work = [&](const Batch& batch) {
        Examples own;
        for (Row row = 0; row < batch.size(); ++row) {
            for (auto [each, end] = wanted.equal_range(batch.records[row].number); each != end; ++each)
                own[*each] = exampleOf(batch.cell(each->second, row));
        }
        return [&examples, own] {
            examples.insert(own.begin(), own.end());
            return true;
        };
    };
    if (!wanted.empty())
        records.scan({ColumnChoice::only(names), {wanted.begin()->first, wanted.rbegin()->first + 1}}, work, progress);
    return examples;
}

Html detailsOfFinding(const Finding& finding, const Examples& examples)
{
    std::vector<std::string> parts;
    for (const RecordNumber number : finding.records.first(examplesOfFinding)) {
        const auto example = examples.find({number, finding.column});
        parts.push_back(fmt::format("record {}{}", number, example == examples.end() ? "" : ": " + example->second));
    }
    return mutedLine(fmt::format("For example {}", fmt::join(parts, "; "))) +
           mutedLine("Filter: " + Html::element("code", printable(finding.where, 1000)));
}

Html columnCard(const ColumnStatistics& column, std::uint64_t records, const ColumnHint& hint)
{
    const auto& [profile, summary] = column;
    std::string form = dtypeName(profile.key.dtype);
    if (profile.lengthText() != "1")
        form += ", length " + profile.lengthText();
    if (profile.present < records)
        form += fmt::format(", in {} of the records", percentage(profile.present, records));
    std::vector<std::string> figures;
    for (const auto& [name, figure] : {std::pair("min", Figure::Min),
                                       {"median", Figure::Median},
                                       {"max", Figure::Max},
                                       {"mean", Figure::Mean},
                                       {"std", Figure::Deviation},
                                       {"NaN", Figure::Nan},
                                       {"infinite", Figure::Infinite},
                                       {"distinct", Figure::Distinct}}) {
        const bool isIdle = (figure == Figure::Nan || figure == Figure::Infinite) && figureValue(summary, figure) == 0;
        if (figureValue(summary, figure) && !isIdle)
            figures.push_back(fmt::format("{}\u00a0{}", name, figureText(summary, figure)));
    }
    return cardOf(profile.key.name, mutedLine(form) + distributionChart({&summary}, hint) +
                                        mutedLine(fmt::format("{}", fmt::join(figures, ", "))));
}

Html rankingSection(const Ranking& ranking, const std::string& target)
{
    constexpr std::size_t mostListed = 15;
    std::vector<std::vector<Html>> rows;
    for (const RankedColumn& column : std::span(ranking.columns).first(std::min(mostListed, ranking.columns.size())))
        rows.push_back({column.name, fmt::format("{:.3f}", column.score), barChart(column.score), column.note()});
    return sectionOf("What predicts " + target, Html::table({"Column", ">Score", "", ""}, rows) +
                                                    omissionNote(mostListed, ranking.columns.size(), "column"));
}

Html groupsSection(const GroupedRecords& result, const std::vector<std::string>& by)
{
    constexpr std::size_t mostListed = 50;
    const Groups& groups = result.groups;
    std::vector<std::string> headings = {"Group", ">Records", ">Share"};
    for (const Groups::Figures& column : groups.columns)
        headings.push_back('>' + column.title());
    std::vector<std::vector<Html>> rows;
    for (const std::size_t group : std::span(groups.order).first(std::min(mostListed, groups.order.size()))) {
        rows.push_back(
            {result.nameOf(group), grouped(groups.sizes[group]), percentage(groups.sizes[group], groups.records)});
        for (const Groups::Figures& column : groups.columns)
            rows.back().emplace_back(column.meanText(group));
    }
    return sectionOf(fmt::format("By {}", fmt::join(by, " and ")),
                     Html::table(headings, rows) + omissionNote(mostListed, groups.order.size(), "group"));
}

} // namespace

Report reportOfRecords(const IndexedRecordsPtr& stored, const View& view, const std::string& command,
                       Progress& progress)
{
    const RecordReading reading = applyReading(stored, view, progress);
    const RecordSetPtr selected = selectRecords(reading, view, progress);
    const RecordStatistics statistics = summariseRecords(*selected, {}, progress);
    CheckReport check = checkSelection(reading, view, progress);
    check.waived = waive(check.findings, view.waivers);
    const Examples examples = examplesOf(*selected, check.findings, progress);

    const RecordSetInfo& info = selected->info();
    Html body = mutedLine(fmt::format("{} with {}, from {} of {} ({})", counted(statistics.records, "record"),
                                      counted(statistics.columns.size(), "column"), counted(info.files.size(), "file"),
                                      humanSize(info.storedBytes()), info.format));
    if (!info.selectedBy.empty())
        body += mutedLine("Only those where " + Html::element("code", printable(info.selectedBy, 1000)));
    for (const std::string& warning : info.warnings)
        body += Html::element(R"(p class="warning")", warning);
    body += findingsSection(check, [&examples](const Finding& finding) { return detailsOfFinding(finding, examples); });
    if (!view.place.target.empty())
        body += rankingSection(rankSelection(reading, view, view.place.target, progress), view.place.target);
    if (!view.place.groupBy.empty())
        body += groupsSection(groupSelection(reading, viewOfGroups(view), view.place.groupBy, progress),
                              view.place.groupBy);
    Html cards;
    for (const ColumnStatistics& column :
         std::span(statistics.columns).first(std::min(mostColumnCards, statistics.columns.size())))
        cards += columnCard(column, statistics.records, hintOf(*selected, column.profile.key.name));
    body += sectionOf("Columns", cardGrid(cards) + omissionNote(mostColumnCards, statistics.columns.size(), "column"));
    return {(body + commandSection(command)).page(distinctEnds({view.fullName()}, view.split.empty() ? 1 : 2).front()),
            check.problems};
}

Report reportOfComparison(const ComparedRecords& compared, const View& a, const View& b, const std::string& command)
{
    const RecordComparison& comparison = compared.comparison;
    Html body = sidesLine(a, b) +
                Html::element("p", Html::element("b", comparison.driftVerdict()) + " " + comparison.verdict()) +
                damageList(comparison.problems);
    for (const std::string& warning : compared.warnings)
        body += Html::element(R"(p class="warning")", warning);
    std::array<Html, 2> cards;
    for (const ColumnChange& change :
         std::span(comparison.columns).first(std::min(mostColumnCards, comparison.columns.size()))) {
        const bool areAlike = change.a && change.b && change.status != Change::OtherDType;
        const Html chart =
            areAlike ? distributionChart({&change.a->summary, &change.b->summary}, hintOf(*compared.a, change.name))
                     : Html();
        const std::string distance =
            change.status == Change::Changed
                ? fmt::format("distance {:.3f}, where chance explains {:.3f}", change.distance, change.noise)
                : std::string(changeName(change.status));
        cards.at(change.hasDrifted() ? 0 : 1) +=
            cardOf(change.name, mutedLine(distance) + chart + mutedLine(change.note()));
    }
    if (std::ranges::any_of(comparison.columns, &ColumnChange::hasDrifted))
        body += sectionOf("Drifted", cardGrid(cards[0]));
    if (!std::ranges::all_of(comparison.columns, &ColumnChange::hasDrifted))
        body += sectionOf("Within chance", cardGrid(cards[1]));
    body += omissionNote(mostColumnCards, comparison.columns.size(), "column");
    return {(body + commandSection(command)).page(comparisonTitle(a, b)), comparison.problems};
}

} // namespace tensorscope
