#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/matrices/neighbours.h"
#include "model/data/text.h"
#include "model/query/row_names.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {
namespace {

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

} // namespace

ExitStatus runNear(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    if (arguments.row.has_value() == arguments.token.has_value())
        throw Error("Say which row, with either --row N or --token TEXT.");
    View view = invocation.view();
    const std::uint64_t count = view.limit.value_or(10);
    view.limit.reset();
    const TensorSetPtr tensors = selectTensors(invocation.openTensors(), view, invocation.progress);
    const TensorId id = chosenMatrix(tensors->info());
    const TensorInfo& tensor = tensors->tensor(id);
    for (const NameFile& file : arguments.view.values().vocabularies) {
        if (file.column != tensor.name && file.column != tensor.label())
            throw Error("--vocab is for \"{}\", but the matrix is \"{}\".", file.column, tensor.label());
    }
    // A slice has other rows than the vocabulary counts.
    const RowNames names = view.slice.empty() ? rowNamesOf(tensors->info(), id, view, invocation.progress) : RowNames();
    const std::uint64_t row = arguments.token ? rowOfToken(*arguments.token, names) : arguments.row.value_or(0);
    const std::vector<Neighbour> neighbours = nearestRows(*tensors, id, row, count, invocation.progress);
    if (arguments.json) {
        invocation.terminal.print(neighboursJson(neighbours, names.names.get()));
        return ExitStatus::Fine;
    }
    TextTable table({">row", ">cosine", names.names ? "token" : ""});
    for (const Neighbour& neighbour : neighbours) {
        const std::string* token = names.names ? names.names->find(neighbour.row) : nullptr;
        table.add({std::to_string(neighbour.row), fmt::format("{:.4f}", neighbour.cosine), token ? *token : ""});
    }
    table.print(invocation.terminal);
    return ExitStatus::Fine;
}

} // namespace tensorscope::cli
