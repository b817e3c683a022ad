#include "app/cli/invocation.h"

#include "model/formats/recognise.h"

namespace tensorscope::cli {

Source Invocation::find(const std::vector<std::string>& paths, const std::string& split) const
{
    return chooseOne(recognise(paths, progress), split);
}

DataSet Invocation::open(const Source& source) const
{
    const ExportRequest& given = arguments.request;
    DataSet data = source.open(given.as, progress);
    for (const std::string& warning : source.warnings)
        terminal.tell("warning: " + warning);
    if (std::holds_alternative<RecordSetPtr>(data) && given.tensors != TensorSelection())
        throw Error(
            "{}: holds records. --tensor, --exclude, --slice and the options that change tensors are for checkpoints.",
            source.paths.front().string());
    const RecordSelection& records = given.records;
    if (std::holds_alternative<TensorSetPtr>(data) &&
        !(records.columns.empty() && records.decodings.empty() && records.names.empty() && given.as.type.empty()))
        throw Error("{}: holds tensors. --columns, --decode, --labels, --vocab and --as are for records.",
                    source.paths.front().string());
    for (const std::string& warning : std::visit([](const auto& set) { return set->info().warnings; }, data))
        terminal.tell("warning: " + warning);
    return data;
}

DataSet Invocation::openSelected(ValueForm form) const
{
    const DataSet data = open();
    if (const auto* records = std::get_if<RecordSetPtr>(&data))
        return selectRecords(*records, arguments.request.records, progress, nullptr, form);
    return selectTensors(std::get<TensorSetPtr>(data), request().tensors, progress);
}

ExportRequest Invocation::request() const
{
    ExportRequest both = arguments.request;
    both.tensors.rows = both.records.rows;
    both.tensors.where = both.records.where;
    both.tensors.limit = both.records.limit;
    return both;
}

bool Invocation::selectsAllRecords() const
{
    return arguments.request.records == RecordSelection();
}

ExitStatus Invocation::report(std::vector<Problem> problems) const
{
    dropRepeats(problems);
    for (const Problem& problem : problems)
        terminal.tell(problem.text());
    return problems.empty() ? ExitStatus::Fine : ExitStatus::Faulty;
}

} // namespace tensorscope::cli
