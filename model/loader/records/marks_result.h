#pragma once

#include "model/loader/result.h"
#include "model/loader/view_state.h"
#include "model/query/marks.h"
#include "model/query/step_rows.h"

namespace tensorscope {

/// Which records the view marks, as the files are now. Every change of the marks can be undone.
class MarksResult : public Result {
    Q_OBJECT

public:
    MarksResult(IndexedRecordsPtr stored, ViewState& state, Activity& activity);

    /// From now on, rows are these steps, and each is marked as its record is. Null for records.
    void setSteps(std::shared_ptr<const StepRows> steps) { m_steps = std::move(steps); }
    bool contains(RecordNumber row) const { return m_records.contains(recordOf(row)); }
    std::uint64_t count() const { return m_records.size(); }
    std::uint64_t rowCount() const { return m_steps ? m_steps->countedRowsOf(m_records).size() : count(); }
    /// Empty unless some marks have moved or are lost. The lost ones stay in the view, in case the files come back.
    const std::string& warning() const { return m_warning; }

    /// Marks them all, or unmarks them if all are marked.
    void toggle(const std::vector<RecordNumber>& rows);
    bool canUndo() const { return !m_undone[Past].empty(); }
    bool canRedo() const { return !m_undone[Future].empty(); }
    void letUndoTo(std::vector<Mark> marks);
    void undo() { travel(Past); }
    void redo() { travel(Future); }

private:
    enum Direction : std::uint8_t { Past, Future };

    void refresh() override;
    RecordNumber recordOf(RecordNumber row) const { return m_steps ? m_steps->recordOf(row) : row; }
    void followView();
    void take(const FoundMarks& found);
    void markPending();
    void travel(Direction direction);
    void setQuietly(std::vector<Mark> marks);
    void show();

    IndexedRecordsPtr m_stored;
    std::shared_ptr<const StepRows> m_steps;
    ViewState& m_state;
    std::vector<Mark> m_seen;
    std::set<Mark> m_found; ///< Those that are known to be where they say.
    std::set<Mark> m_lost;
    std::set<RecordNumber> m_pending; ///< Marked, but their fingerprints are still being read.
    std::size_t m_moved = 0;
    RowSet m_records;
    std::string m_warning;
    std::array<std::vector<std::vector<Mark>>, 2> m_undone;
    Job m_markJob;
};

} // namespace tensorscope
