#include "model/loader/records/marks_result.h"

namespace tensorscope {

MarksResult::MarksResult(IndexedRecordsPtr stored, ViewState& state, Activity& activity)
    : Result(activity, tr("Finding the marks")), m_stored(std::move(stored)), m_state(state),
      m_seen(state.view().marks), m_markJob(activity)
{
    state.watch({ViewPart::Marks}, this, [this] { followView(); });
    connect(&m_markJob, &Job::failed, this, [this](const QString& message) {
        m_pending.clear();
        show();
        Q_EMIT failed(message);
    });
    MarksResult::refresh();
}

void MarksResult::followView()
{
    if (m_state.view().marks != m_seen)
        letUndoTo(std::exchange(m_seen, m_state.view().marks));
    refresh();
}

void MarksResult::letUndoTo(std::vector<Mark> marks)
{
    constexpr std::size_t mostKept = 2'000'000;
    std::vector<std::vector<Mark>>& steps = m_undone[Past];
    steps.push_back(std::move(marks));
    m_undone[Future].clear();
    std::size_t kept = 0;
    for (const std::vector<Mark>& step : steps)
        kept += step.size();
    for (; kept > mostKept && steps.size() > 1; steps.erase(steps.begin()))
        kept -= steps.front().size();
}

void MarksResult::refresh()
{
    Job& job = freshJob();
    const auto isKnown = [this](const Mark& mark) { return m_found.contains(mark) || m_lost.contains(mark); };
    if (!std::ranges::all_of(m_seen, isKnown))
        job.start([stored = m_stored,
                   marks = m_seen](Job::Context& context) { return findMarks(*stored, marks, context.progress); },
                  [this](const FoundMarks& found) { take(found); });
    show();
}

void MarksResult::take(const FoundMarks& found)
{
    m_found.insert(found.marks.begin(), found.marks.end());
    m_moved += found.moved;
    m_lost.insert(found.lost.begin(), found.lost.end());
    std::vector<Mark> all;
    std::ranges::merge(found.marks, found.lost, std::back_inserter(all));
    setQuietly(std::move(all));
    show();
}

void MarksResult::show()
{
    FoundMarks known{.moved = m_seen.empty() ? 0 : m_moved};
    for (const Mark& mark : m_seen) {
        if (m_found.contains(mark))
            known.marks.push_back(mark);
        else if (m_lost.contains(mark))
            known.lost.push_back(mark);
    }
    m_records = known.records();
    for (const RecordNumber number : m_pending)
        m_records.add(number);
    m_warning = known.warning();
    Q_EMIT changed();
}

void MarksResult::toggle(const std::vector<RecordNumber>& rows)
{
    std::set<RecordNumber> numbers;
    for (const RecordNumber row : rows)
        numbers.insert(recordOf(row));
    if (std::ranges::all_of(numbers, [this](RecordNumber number) { return m_records.contains(number); })) {
        std::erase_if(m_pending, [&numbers](RecordNumber number) { return numbers.contains(number); });
        m_state.edit([&](View& view) {
            std::erase_if(view.marks,
                          [&](const Mark& mark) { return numbers.contains(mark.number) && m_found.contains(mark); });
        });
    } else {
        std::ranges::copy_if(numbers, std::inserter(m_pending, m_pending.end()),
                             [this](RecordNumber number) { return !m_records.contains(number); });
    }
    markPending();
    show();
}

void MarksResult::markPending()
{
    if (m_pending.empty())
        return m_markJob.cancel();
    const auto work = [stored = m_stored, numbers = std::vector(m_pending.begin(), m_pending.end())](
                          Job::Context& job) { return marksFor(*stored, numbers, job.progress); };
    m_markJob.start(work, [this](const std::vector<Mark>& marks) {
        m_pending.clear();
        m_found.insert(marks.begin(), marks.end());
        m_state.edit([&marks](View& view) {
            std::ranges::copy(marks, std::back_inserter(view.marks));
            std::ranges::sort(view.marks);
        });
        show();
    });
}

void MarksResult::travel(Direction direction)
{
    std::vector<std::vector<Mark>>& steps = m_undone.at(direction);
    if (!m_pending.empty() && direction == Future)
        return;
    if (!m_pending.empty()) { // The latest change has not reached the view yet.
        m_pending.clear();
        m_markJob.cancel();
        return show();
    }
    if (steps.empty())
        return;
    m_undone.at(direction == Past ? Future : Past).push_back(m_seen);
    std::vector<Mark> marks = std::move(steps.back());
    steps.pop_back();
    setQuietly(std::move(marks));
}

/// Without a step to undo.
void MarksResult::setQuietly(std::vector<Mark> marks)
{
    m_seen = std::move(marks);
    m_state.edit([this](View& view) { view.marks = m_seen; });
}

} // namespace tensorscope
