#pragma once

#include "model/query/view_comparison.h"

namespace tensorscope {

/// One page of HTML that stands alone, and what was found on the way to it.
struct Report {
    std::string html;
    std::vector<Problem> problems;
};

Report reportOfRecords(const IndexedRecordsPtr& stored, const View& view, const std::string& command,
                       Progress& progress);
Report reportOfModel(const TensorSetPtr& stored, const View& view, const std::string& command, Progress& progress);
Report reportOfComparison(const ComparedRecords& compared, const View& a, const View& b, const std::string& command);
Report reportOfComparison(const JudgedTensors& judged, const View& a, const View& b, const std::string& command);

/// Whichever of those the view calls for. `data` must have been opened from its source.
Report reportOfView(const DataSet& data, const View& view, const Path& output, Progress& progress);

} // namespace tensorscope
