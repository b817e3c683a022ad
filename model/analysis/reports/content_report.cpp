#include "model/analysis/reports/content_report.h"

#include "model/analysis/reports/source_report.h"
#include "model/analysis/summary/summary_json.h"
#include "model/data/notation.h"
#include "model/data/text.h"

namespace tensorscope {

Json listingJson(const DataSetProfile& profile)
{
    Json columns = Json::array();
    for (const ColumnProfile& column : profile.columns)
        columns.push_back({{"name", nameText(column.key.name)}, {"dtype", dtypeName(column.key.dtype)}});
    return {{"columns", std::move(columns)}};
}

Json listingJson(const TensorSet& tensors)
{
    Json list = Json::array();
    for (const TensorId id : tensors.info().allTensors())
        list.push_back(describeTensor(tensors, id));
    return {{"tensors", std::move(list)}};
}

void writeStatisticsJson(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics,
                         const std::function<void(std::string_view)>& write)
{
    write(R"({"tensors":[)");
    for (TensorId id = 0; id < statistics.size(); ++id) {
        Json json = tensorJson(tensors.tensor(id));
        if (statistics[id].problem)
            json["damaged"] = true;
        else
            addSummaryJson(statistics[id].summary, json);
        write((id > 0 ? "," : "") + notation::dump(json));
    }
    write("]}\n");
}

} // namespace tensorscope
