#pragma once

#include "model/analysis/layers/change_overview.h"
#include "model/analysis/records/record_comparison.h"
#include "model/analysis/tensors/tensor_comparison.h"
#include "model/query/record_selection.h"

namespace tensorscope {

struct ComparedRecords {
    RecordSetPtr a;
    RecordSetPtr b;
    RecordComparison comparison;
    std::vector<std::string> warnings; ///< Of how A is read, what does not fit B.
};

struct ComparedTensors {
    TensorSetPtr a;
    TensorSetPtr b;
    TensorComparison comparison;
};

/// Compares what two views show. Each side's data must have been opened from its view's source.
ComparedRecords compareViews(const IndexedRecordsPtr& a, View ofA, const DataSet& b, View ofB, Progress& progress,
                             const SelectionOptions& optionsOfA = {});
ComparedTensors compareViews(const TensorSetPtr& a, const View& ofA, const DataSet& b, const View& ofB,
                             Progress& progress);

/// What is shown of a comparison of tensors.
struct JudgedTensors {
    ComparedTensors compared; ///< With only the changes that the filter leaves.
    ChangeOverview overview;  ///< Of them all.
    std::size_t total = 0;
};

/// Applies the tolerance and the filter of `options`. Neither takes another comparing.
JudgedTensors judge(ComparedTensors compared, const Comparison& options, Progress& progress);

} // namespace tensorscope
