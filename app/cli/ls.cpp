#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/reports/content_report.h"
#include "model/data/text.h"

namespace tensorscope::cli {
namespace {

TextTable columnTable(const DataSetProfile& profile)
{
    TextTable table({"column", "dtype", ">present", ">length"});
    for (const ColumnProfile& column : profile.columns)
        table.add({column.key.name, dtypeName(column.key.dtype), percentage(column.present, profile.records),
                   column.lengthText()});
    return table;
}

std::string remarkOn(const TensorInfo& tensor)
{
    if (!tensor.unsupported.empty())
        return "unsupported";
    if (!tensor.isOfModel())
        return std::string(roleName(tensor.role));
    return tensor.tiedTo.empty() ? "" : "tied to " + tensor.tiedTo;
}

TextTable tensorTable(const TensorSet& tensors)
{
    TextTable table({"tensor", "dtype", "shape", ">values", ">size", ""});
    for (const TensorInfo& tensor : tensors.info().tensors)
        table.add({tensor.label(), tensor.typeText(), shapeText(tensor.shape), grouped(tensor.items()),
                   humanSize(tensor.bytesInFile()), remarkOn(tensor)});
    return table;
}

ExitStatus listColumns(Invocation& invocation, const RecordSet& records)
{
    const DataSetProfile profile = profileRecords(records, ColumnChoice::all(), invocation.progress);
    if (invocation.arguments.json)
        invocation.terminal.print(listingJson(profile));
    else
        columnTable(profile).print(invocation.terminal);
    return invocation.report(profile.report.problems);
}

ExitStatus listTensors(Invocation& invocation, const TensorSet& tensors)
{
    if (invocation.arguments.json)
        invocation.terminal.print(listingJson(tensors));
    else
        tensorTable(tensors).print(invocation.terminal);
    return invocation.report(evidentProblems(tensors));
}

} // namespace

ExitStatus runLs(Invocation& invocation)
{
    const Selected data = invocation.openSelected();
    const auto* records = std::get_if<RecordSetPtr>(&data);
    return records ? listColumns(invocation, **records) : listTensors(invocation, *std::get<TensorSetPtr>(data));
}

} // namespace tensorscope::cli
