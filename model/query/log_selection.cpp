#include "model/query/log_selection.h"

#include "model/data/log_columns.h"

namespace tensorscope {

RecordSetPtr selectEvents(const IndexedRecordsPtr& stored, View view, Progress& progress)
{
    const RecordSetInfo& info = stored->info();
    if (!isLog(info))
        throw Error(about(view.paths.empty() ? "" : view.paths.front()),
                    "is not a log of training, as event files are.");
    for (const std::string& name : {info.runColumn, info.stepColumn, std::string(wallTimeColumn)}) {
        if (!view.columns.empty() && std::ranges::count(view.columns, name) == 0)
            view.columns.push_back(name);
    }
    return selectRecords(stored, view, progress);
}

Log selectLog(const IndexedRecordsPtr& stored, View view, Progress& progress)
{
    if (!view.limit)
        view.setOrder({}, false);
    return readLog(stored, *selectEvents(stored, std::move(view), progress), progress);
}

} // namespace tensorscope
