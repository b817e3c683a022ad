#include "model/export/report/report.h"

#include "model/query/view_commands.h"

namespace tensorscope {

Report reportOfView(const DataSet& data, const View& view, const Path& output, Progress& progress)
{
    const std::string command = reportCommand(view, output);
    const auto* records = std::get_if<IndexedRecordsPtr>(&data);
    if (view.comparison.paths.empty())
        return records ? reportOfRecords(*records, view, command, progress)
                       : reportOfModel(std::get<TensorSetPtr>(data), view, command, progress);
    const auto [a, b] = view.comparedSides();
    const DataSet other = b.findSource(progress).open(b.as, progress);
    if (records)
        return reportOfComparison(compareViews(*records, a, other, b, progress), a, b, command);
    return reportOfComparison(
        judge(compareViews(std::get<TensorSetPtr>(data), a, other, b, progress), view.comparison, progress), a, b,
        command);
}

} // namespace tensorscope
