#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/matrices/neighbours.h"
#include "model/analysis/records/column_profile.h"
#include "model/analysis/relations/near_records.h"
#include "model/data/text.h"
#include "model/query/record_selection.h"
#include "model/query/row_names.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {
namespace {

void printNeighbours(Invocation& invocation, const std::vector<Neighbour>& neighbours, const IdNames* names)
{
    if (invocation.arguments.json)
        return invocation.terminal.print(neighboursJson(neighbours, names));
    TextTable table({">row", ">cosine", names ? "token" : ""});
    for (const Neighbour& neighbour : neighbours) {
        const std::string* token = names ? names->find(neighbour.row) : nullptr;
        table.add({std::to_string(neighbour.row), fmt::format("{:.4f}", neighbour.cosine), token ? *token : ""});
    }
    table.print(invocation.terminal);
}

/// The one that was selected, or the one embedding among several tensors.
TensorId chosenMatrix(const TensorSetInfo& tensors)
{
    if (tensors.tensors.size() == 1)
        return 0;
    if (std::ranges::count_if(tensors.tensors, isEmbedding) != 1)
        throw Error("near takes one matrix, and the selection has {}. Name one with --tensor.",
                    counted(tensors.tensors.size(), "tensor"));
    return std::ranges::find_if(tensors.tensors, isEmbedding) - tensors.tensors.begin();
}

std::uint64_t rowOfToken(const std::string& token, const RowNames& names)
{
    if (!names.names)
        throw Error("--token needs a vocabulary. Give one with --vocab TENSOR=FILE.");
    if (const std::optional<std::int64_t> row = names.rowOf(token))
        return *row;
    throw Error(about(names.path), "has no token \"{}\".", token);
}

/// The one that was selected, or the one that looks like embeddings.
std::string chosenVectors(const RecordSet& records, const View& view, Progress& progress)
{
    std::vector<std::string> names = view.columns;
    if (names.empty()) {
        for (const ColumnProfile& column : profileRecords(records, ColumnChoice::all(), progress).columns) {
            if (holdsEmbeddings(column, records.info()))
                names.push_back(column.key.name);
        }
    }
    if (names.size() != 1)
        throw Error("near takes one column of vectors. Name it with --columns.");
    return names.front();
}

ExitStatus listNearRecords(Invocation& invocation, const IndexedRecordsPtr& stored, const View& view,
                           std::uint64_t count)
{
    if (!invocation.arguments.row)
        throw Error("--token is for the rows of a matrix. Give the number of a record with --row N.");
    const RecordReading reading = invocation.read(stored);
    const RecordSetPtr candidates = selectRecords(reading, view, invocation.progress);
    const NearRecords near =
        nearestRecords(*reading.records, *candidates, chosenVectors(*candidates, view, invocation.progress),
                       *invocation.arguments.row, count, invocation.progress);
    if (near.misfits > 0)
        invocation.terminal.tell(near.remarkOnMisfits());
    printNeighbours(invocation, near.neighbours, nullptr);
    return invocation.report(near.report.problems);
}

ExitStatus listNearRows(Invocation& invocation, const TensorSetPtr& stored, const View& view, std::uint64_t count)
{
    const Arguments& arguments = invocation.arguments;
    const TensorSetPtr tensors = selectTensors(stored, view, invocation.progress);
    const TensorId id = chosenMatrix(tensors->info());
    const TensorInfo& tensor = tensors->tensor(id);
    for (const NameFile& file : arguments.view.values().vocabularies) {
        if (file.column != tensor.name && file.column != tensor.label())
            throw Error("--vocab is for \"{}\", but the matrix is \"{}\".", file.column, tensor.label());
    }
    // A slice has other rows than the vocabulary counts.
    const RowNames names = view.slice.empty() ? rowNamesOf(tensors->info(), id, view, invocation.progress) : RowNames();
    const std::uint64_t row = arguments.token ? rowOfToken(*arguments.token, names) : arguments.row.value_or(0);
    printNeighbours(invocation, nearestRows(*tensors, id, row, count, invocation.progress), names.names.get());
    return ExitStatus::Fine;
}

} // namespace

ExitStatus runNear(Invocation& invocation)
{
    if (invocation.arguments.row.has_value() == invocation.arguments.token.has_value())
        throw Error("Say which row, with either --row N or --token TEXT.");
    View view = invocation.view();
    const std::uint64_t count = view.limit.value_or(10);
    view.limit.reset();
    const DataSet data = invocation.open(invocation.view());
    if (const auto* records = std::get_if<IndexedRecordsPtr>(&data))
        return listNearRecords(invocation, *records, view, count);
    return listNearRows(invocation, std::get<TensorSetPtr>(data), view, count);
}

} // namespace tensorscope::cli
