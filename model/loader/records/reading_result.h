#pragma once

#include "model/loader/result.h"
#include "model/loader/view_state.h"
#include "model/query/record_reading.h"

namespace tensorscope {

/// The records as the view reads them: decoded, with names for their ids and the rules of their checks.
class ReadingResult : public Result {
    Q_OBJECT

public:
    ReadingResult(IndexedRecordsPtr stored, const ViewState& state, Activity& activity);

    /// The latest that has worked, which stays on screen while the next is made. Null before the first.
    const std::shared_ptr<const RecordReading>& latest() const { return m_reading; }
    /// Null unless it is that of the present view.
    std::shared_ptr<const RecordReading> current() const { return m_isCurrent ? m_reading : nullptr; }
    const ColumnHints& hints() const { return (m_reading ? m_reading->records : m_stored)->info().hints; }

    /// What a check of all records has found with this reading, if there has been one.
    const std::shared_ptr<const std::vector<Finding>>& findings() const { return m_findings; }
    void keepFindings(std::shared_ptr<const std::vector<Finding>> findings) { m_findings = std::move(findings); }

Q_SIGNALS:
    /// The view has moved on from it.
    void outdated();

private:
    void refresh() override;
    void take(RecordReading reading);

    IndexedRecordsPtr m_stored;
    const ViewState& m_state;
    std::shared_ptr<const RecordReading> m_reading;
    View m_divided; ///< What says how the records that are counted divide into steps.
    std::shared_ptr<StepCounts> m_stepCounts;
    bool m_isCurrent = false;
    std::shared_ptr<const std::vector<Finding>> m_findings;
};

} // namespace tensorscope
