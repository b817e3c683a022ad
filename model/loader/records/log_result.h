#pragma once

#include "model/analysis/logs/log.h"
#include "model/loader/records/selection_result.h"

namespace tensorscope {

/// The selected events by run and tag. For records that are no log, it does nothing.
class LogResult : public Result {
    Q_OBJECT

public:
    LogResult(IndexedRecordsPtr stored, const SelectionResult& selection, const ViewState& state, Activity& activity);

    /// Null until it is that of the present view.
    const std::shared_ptr<const Log>& log() const { return m_log; }

    /// Whether it has all the events, so that it is enough to add the new ones.
    bool canCatchUp() const { return m_log && !m_log->bookmarks.empty() && !isWorking(); }
    /// `newer` is the same source, opened again.
    void catchUp(const IndexedRecordsPtr& newer);
    /// Whether it has gone on past the session's own records.
    bool isAhead() const { return m_isAhead; }
    const IndexedRecordsPtr& records() const { return m_records; }

private:
    void refresh() override;
    void take(std::shared_ptr<const Log> log);

    IndexedRecordsPtr m_records;
    const SelectionResult& m_selection;
    const ViewState& m_state;
    std::shared_ptr<const Log> m_log;
    bool m_isAhead = false;
};

} // namespace tensorscope
