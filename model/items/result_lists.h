#pragma once

#include "model/analysis/records/record_comparison.h"
#include "model/items/list_model.h"
#include "model/loader/run_session.h"
#include "model/loader/tensor_session.h"

/// The columns and cells of each table of results. Items are positions in the lists that are passed.
namespace tensorscope {

ListContent overviewList(const std::shared_ptr<const RecordStatistics>& statistics, const ColumnHints& hints);
ListContent tensorList(const TensorSetPtr& tensors, const std::shared_ptr<const TensorSession::Statistics>& statistics);

struct Troubles {
    std::vector<std::string> warnings;
    std::vector<Problem> problems;
    std::vector<Finding> findings;

    std::size_t count() const { return problems.size() + findings.size() + warnings.size(); }
    /// An item is a problem, a finding or a warning, in that order.
    const Problem* problemAt(std::size_t item) const { return item < problems.size() ? &problems[item] : nullptr; }
    const Finding* findingAt(std::size_t item) const
    {
        return item - problems.size() < findings.size() ? &findings[item - problems.size()] : nullptr;
    }
};
ListContent troubleList(const std::shared_ptr<const Troubles>& troubles);

ListContent columnChangeList(const std::shared_ptr<const RecordComparison>& comparison);
ListContent tensorChangeList(const std::shared_ptr<const TensorComparison>& comparison, const TensorSetPtr& a,
                             const TensorSetPtr& b);
ListContent saveList(const std::shared_ptr<const Run>& run, const std::shared_ptr<const RunHealth>& health);

} // namespace tensorscope
