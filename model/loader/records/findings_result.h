#pragma once

#include "model/loader/records/statistics_result.h"

namespace tensorscope {

/// What is wrong with the values of the records that the view shows, before anything is waived.
class FindingsResult : public Result {
    Q_OBJECT

public:
    FindingsResult(ReadingResult& reading, const StatisticsResult& statistics, const ViewState& state,
                   Activity& activity);

    /// Null until they have been checked.
    const std::shared_ptr<const CheckReport>& report() const { return m_report; }
    /// What is checked. A filter that only points at a finding does not narrow it.
    View checkedView() const;
    void check();

private:
    void refresh() override { check(); }
    void followView();
    void forget();
    void checkIfCheap();

    ReadingResult& m_reading;
    const StatisticsResult& m_statistics;
    const ViewState& m_state;
    View m_checked;
    std::shared_ptr<const CheckReport> m_report;
    std::shared_ptr<const CheckReport> m_reportOfAll;
};

} // namespace tensorscope
