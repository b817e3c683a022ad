#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/reports/content_report.h"
#include "model/analysis/summary/summary_text.h"
#include "model/data/text.h"
#include "model/query/questions.h"

namespace tensorscope::cli {
namespace {

std::string sparkline(const Summary& summary)
{
    constexpr std::array bars = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::string line;
    for (const float height : barHeights(summary, 16))
        line += bars.at(static_cast<std::size_t>(std::ceil(height * 8)));
    return line;
}

void addFigures(std::vector<std::string>& row, const Summary& summary, const IdNames* names)
{
    for (const Figure figure :
         {Figure::Min, Figure::Max, Figure::Mean, Figure::Deviation, Figure::Nan, Figure::Infinite, Figure::Distinct})
        row.push_back(figureText(summary, figure));
    const bool isCategorical = summary.counts && (!summary.numbers || names);
    row.push_back(isCategorical ? commonestText(summary, names) : sparkline(summary));
}

ExitStatus summariseColumns(Invocation& invocation, const RecordSet& records)
{
    const Arguments& arguments = invocation.arguments;
    const Measure measure = arguments.measure.value_or(Measure::Values);
    const RecordStatistics statistics =
        summariseRecords(records, {.measure = measure, .options = arguments.summary}, invocation.progress);
    if (arguments.json) {
        invocation.terminal.print(statisticsJson(statistics));
        return invocation.report(statistics.report.problems);
    }
    TextTable table({"column", "dtype", ">present", ">length", ">values", ">min", ">max", ">mean", ">std", ">NaN",
                     ">inf", ">distinct", "distribution"});
    for (const auto& [profile, summary] : statistics.columns) {
        std::vector<std::string> row = {profile.key.name, dtypeName(profile.key.dtype),
                                        percentage(profile.present, statistics.records), profile.lengthText(),
                                        grouped(summary.values)};
        addFigures(row, summary,
                   measure == Measure::Values ? namesOf(records.info().hints, profile.key.name) : nullptr);
        table.add(std::move(row));
    }
    invocation.terminal.printLine(counted(statistics.records, invocation.view().rowNoun()));
    table.print(invocation.terminal);
    return invocation.report(statistics.report.problems);
}

TextTable figureTable(const TensorSet& tensors, const std::vector<TensorStatistics>& all)
{
    TextTable table(
        {"tensor", "dtype", "shape", ">min", ">max", ">mean", ">std", ">NaN", ">inf", ">distinct", "distribution"});
    for (TensorId id = 0; id < all.size(); ++id) {
        const TensorInfo& tensor = tensors.tensor(id);
        std::vector<std::string> row = {tensor.label(), tensor.typeText(), shapeText(tensor.shape)};
        addFigures(row, all[id].summary, nullptr);
        if (all[id].problem)
            row.back() = "damaged";
        table.add(std::move(row));
    }
    return table;
}

ExitStatus summariseAllTensors(Invocation& invocation, const TensorSet& tensors)
{
    if (invocation.arguments.measure.value_or(Measure::Values) != Measure::Values)
        throw Error("--of is for records, and these are tensors.");

    const std::vector<TensorStatistics> all =
        summariseTensors(tensors, invocation.arguments.summary, invocation.progress);
    Terminal& terminal = invocation.terminal;
    if (invocation.arguments.json)
        writeStatisticsJson(tensors, all, [&terminal](std::string_view text) { terminal.put(text); });
    else
        figureTable(tensors, all).print(terminal);
    std::vector<Problem> problems = problemsOfSet(tensors, invocation.progress);
    for (const TensorStatistics& statistics : all) {
        if (statistics.problem)
            problems.push_back(*statistics.problem);
    }
    return invocation.report(problems);
}

} // namespace

ExitStatus runStats(Invocation& invocation)
{
    if (invocation.arguments.byDimension)
        return summariseColumns(invocation,
                                *selectByDimension(invocation.openRecords(), invocation.view(), invocation.progress));
    const Selected data = invocation.openSelected();
    const auto* records = std::get_if<RecordSetPtr>(&data);
    return records ? summariseColumns(invocation, **records)
                   : summariseAllTensors(invocation, *std::get<TensorSetPtr>(data));
}

} // namespace tensorscope::cli
