#pragma once

#include "model/analysis/records/record_statistics.h"
#include "model/loader/records/selection_result.h"

namespace tensorscope {

/// The figures of the records that the view shows. They fill in as those are read.
class StatisticsResult : public Result {
    Q_OBJECT

public:
    StatisticsResult(const SelectionResult& selection, Activity& activity);

    /// Never null.
    const std::shared_ptr<const RecordStatistics>& all() const { return m_statistics; }
    /// In the type that most records give it; null if it has not been met.
    const ColumnStatistics* of(std::string_view column) const;
    /// Those of the last complete reading. Unset before the first.
    const std::optional<std::vector<Problem>>& problems() const { return m_problems; }

private:
    void refresh() override;
    void take(RecordStatistics statistics);

    const SelectionResult& m_selection;
    std::shared_ptr<const RecordStatistics> m_statistics = std::make_shared<RecordStatistics>();
    absl::flat_hash_map<std::string_view, const ColumnStatistics*> m_byName;
    std::optional<std::vector<Problem>> m_problems;
};

} // namespace tensorscope
