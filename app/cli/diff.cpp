#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/records/record_comparison.h"
#include "model/analysis/tensors/tensor_comparison.h"
#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

/// A column that only one side has is a difference, not a mistake.
RecordSetPtr selectSide(Invocation& invocation, const RecordSetPtr& records)
{
    RecordSelection selection = invocation.arguments.request.records;
    selection.columns.clear();
    return selectRecords(records, selection, invocation.progress);
}

ExitStatus diffRecords(Invocation& invocation, const RecordSetPtr& a, const RecordSetPtr& b)
{
    const std::vector<std::string>& names = invocation.arguments.request.records.columns;
    const RecordComparison comparison =
        compareRecords(*selectSide(invocation, a), *selectSide(invocation, b),
                       names.empty() ? ColumnChoice::all() : ColumnChoice::only(names), invocation.progress);
    for (const std::string& name : names) {
        if (std::ranges::count(comparison.columns, name, &ColumnChange::name) == 0)
            requireColumns(*a, {name}, invocation.progress);
    }
    Json columns = Json::array();
    TextTable table({"column", "status", ">distance", "note"});
    for (const ColumnChange& change : comparison.columns) {
        columns.push_back(
            {{"name", nameText(change.name)}, {"status", changeName(change.status)}, {"distance", change.distance}});
        table.add({change.name, std::string(changeName(change.status)), fmt::format("{:.3f}", change.distance),
                   change.note()});
    }
    if (invocation.arguments.json) {
        invocation.terminal.print({{"columns", columns},
                                   {"shared_records", comparison.sharedRecords},
                                   {"records_a", comparison.recordsOfA},
                                   {"records_b", comparison.recordsOfB}});
    } else {
        table.print(invocation.terminal);
        invocation.terminal.printLine(comparison.verdict());
    }
    return std::max(invocation.report(comparison.problems),
                    comparison.haveSameRecords ? ExitStatus::Fine : ExitStatus::Faulty);
}

Json changeJson(const TensorChange& change, const TensorSet& b)
{
    const auto figure = [&](double Distance::* member) {
        return change.distance ? notation::numberJson((*change.distance).*member, DType::Float64) : Json();
    };
    Json json = {{"name", nameText(change.name)},
                 {"status", changeName(change.status)},
                 {"max_abs_diff", figure(&Distance::largest)},
                 {"relative_l2", figure(&Distance::relative)},
                 {"cosine", figure(&Distance::cosine)}};
    if (change.label != change.name)
        json["readable_name"] = nameText(change.label);
    if (change.likelyRename)
        json["likely_rename"] = nameText(b.tensor(*change.likelyRename).name);
    return json;
}

ExitStatus diffTensors(Invocation& invocation, const TensorSetPtr& storedA, const TensorSetPtr& storedB)
{
    const auto [a, b] = selectForComparison(storedA, storedB, invocation.request().tensors, invocation.progress);
    const TensorComparison comparison = compareTensors(*a, *b, invocation.progress);
    const bool differ = std::ranges::any_of(comparison.tensors,
                                            [](const TensorChange& change) { return change.status != Change::Same; });
    if (invocation.arguments.json) {
        Json tensors = Json::array();
        for (const TensorChange& change : comparison.tensors)
            tensors.push_back(changeJson(change, *b));
        invocation.terminal.print({{"tensors", std::move(tensors)}});
    } else {
        TextTable table({"tensor", "status", ">max |A-B|", ">|A-B| / |A|", ">cosine", "note"});
        for (const TensorChange& change : comparison.tensors) {
            const std::optional<Distance>& distance = change.distance;
            if (change.status != Change::Same) {
                table.add({change.label, std::string(changeName(change.status)),
                           distance ? rounded(distance->largest) : "", distance ? rounded(distance->relative) : "",
                           distance ? fmt::format("{:.6f}", distance->cosine) : "", change.note(*a, *b)});
            }
        }
        if (differ)
            table.print(invocation.terminal);
        invocation.terminal.printLine(comparison.verdict());
    }
    return std::max(invocation.report(comparison.problems), differ ? ExitStatus::Faulty : ExitStatus::Fine);
}

} // namespace

ExitStatus runDiff(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    if (arguments.paths.size() != 2)
        throw Error("diff takes two paths, A and B. Put a glob in quotes, so that it counts as one.");
    const DataSet a = invocation.open(invocation.find({arguments.paths[0]}, arguments.request.split));
    const DataSet b = invocation.open(invocation.find(
        {arguments.paths[1]}, arguments.splitOfB.empty() ? arguments.request.split : arguments.splitOfB));
    if (a.index() != b.index())
        throw Error("One of these holds records and the other tensors, so they cannot be compared.");
    if (const auto* records = std::get_if<RecordSetPtr>(&a))
        return diffRecords(invocation, *records, std::get<RecordSetPtr>(b));
    return diffTensors(invocation, std::get<TensorSetPtr>(a), std::get<TensorSetPtr>(b));
}

} // namespace tensorscope::cli
