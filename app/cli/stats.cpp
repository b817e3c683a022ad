#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/summary/summary_json.h"
#include "model/analysis/summary/summary_text.h"
#include "model/data/notation.h"
#include "model/data/text.h"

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
    const RecordStatistics statistics =
        summariseRecords(records, {.measure = arguments.measure, .options = arguments.summary}, invocation.progress);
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
                   arguments.measure == Measure::Values ? labelsOf(records.info().hints, profile.key.name) : nullptr);
        table.add(std::move(row));
    }
    invocation.terminal.printLine(counted(statistics.records, "record"));
    table.print(invocation.terminal);
    return invocation.report(statistics.report.problems);
}

ExitStatus summariseAllTensors(Invocation& invocation, const TensorSet& tensors)
{
    const std::vector<TensorStatistics> all =
        summariseTensors(tensors, invocation.arguments.summary, invocation.progress);
    std::vector<Problem> problems = tensors.info().problems;
    TextTable table(
        {"tensor", "dtype", "shape", ">min", ">max", ">mean", ">std", ">NaN", ">inf", ">distinct", "distribution"});
    // One tensor at a time, since the JSON of 100,000 would take far more memory than their figures.
    Terminal& terminal = invocation.terminal;
    terminal.put(invocation.arguments.json ? R"({"tensors":[)" : "");
    for (TensorId id = 0; id < all.size(); ++id) {
        const TensorInfo& tensor = tensors.tensor(id);
        const std::optional<Problem>& problem = all[id].problem;
        if (problem)
            problems.push_back(*problem);
        if (invocation.arguments.json) {
            Json json = tensorJson(tensor);
            if (problem)
                json["damaged"] = true;
            else
                addSummaryJson(all[id].summary, json);
            terminal.put((id > 0 ? "," : "") + notation::dump(json));
        } else {
            std::vector<std::string> row = {tensor.label(), dtypeName(tensor.dtype), shapeText(tensor.shape)};
            addFigures(row, all[id].summary, nullptr);
            row.back() = problem ? "damaged" : row.back();
            table.add(std::move(row));
        }
    }
    if (invocation.arguments.json)
        terminal.put("]}\n");
    else
        table.print(terminal);
    return invocation.report(problems);
}

} // namespace

ExitStatus runStats(Invocation& invocation)
{
    const DataSet data = invocation.openSelected();
    const auto* records = std::get_if<RecordSetPtr>(&data);
    return records ? summariseColumns(invocation, **records)
                   : summariseAllTensors(invocation, *std::get<TensorSetPtr>(data));
}

} // namespace tensorscope::cli
