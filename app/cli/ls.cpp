#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/source_report.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

ExitStatus listColumns(Invocation& invocation, const RecordSet& records)
{
    const DataSetProfile profile = profileRecords(records, ColumnChoice::all(), invocation.progress);
    Json columns = Json::array();
    TextTable table({"column", "dtype", ">present", ">length"});
    for (const ColumnProfile& column : profile.columns) {
        columns.push_back({{"name", nameText(column.key.name)}, {"dtype", dtypeName(column.key.dtype)}});
        table.add({column.key.name, dtypeName(column.key.dtype), percentage(column.present, profile.records),
                   column.lengthText()});
    }
    if (invocation.arguments.json)
        invocation.terminal.print({{"columns", columns}});
    else
        table.print(invocation.terminal);
    return invocation.report(profile.report.problems);
}

ExitStatus listTensors(Invocation& invocation, const TensorSet& tensors)
{
    Json list = Json::array();
    TextTable table({"tensor", "dtype", "shape", ">values", ">size", ""});
    for (const TensorId id : tensors.info().allTensors()) {
        const TensorInfo& tensor = tensors.tensor(id);
        if (invocation.arguments.json)
            list.push_back(describeTensor(tensors, id));
        else
            table.add({tensor.label(), dtypeName(tensor.dtype), shapeText(tensor.shape), grouped(tensor.items()),
                       humanSize(tensor.bytes), tensor.isOfModel() ? "" : std::string(roleName(tensor.role))});
    }
    if (invocation.arguments.json)
        invocation.terminal.print({{"tensors", std::move(list)}});
    else
        table.print(invocation.terminal);
    return invocation.report(evidentProblems(tensors));
}

} // namespace

ExitStatus runLs(Invocation& invocation)
{
    const DataSet data = invocation.openSelected();
    const auto* records = std::get_if<RecordSetPtr>(&data);
    return records ? listColumns(invocation, **records) : listTensors(invocation, *std::get<TensorSetPtr>(data));
}

} // namespace tensorscope::cli
