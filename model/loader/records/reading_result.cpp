#include "model/loader/records/reading_result.h"

#include "model/query/step_counts.h"

namespace tensorscope {

ReadingResult::ReadingResult(IndexedRecordsPtr stored, const ViewState& state, Activity& activity)
    : Result(activity, tr("Preparing")), m_stored(std::move(stored)), m_state(state)
{
    state.watch(readingParts, this, [this] { refresh(); });
    ReadingResult::refresh();
}

void ReadingResult::refresh()
{
    m_isCurrent = false;
    m_findings = nullptr;
    if (const View divided{.decodings = m_state.view().decodings, .stepColumns = m_state.view().stepColumns};
        divided != m_divided || !m_stepCounts) {
        m_divided = divided;
        m_stepCounts = std::make_shared<StepCounts>();
    }
    freshJob().start([stored = m_stored, counts = m_stepCounts, view = partOf(m_state.view(), readingParts)](
                         Job::Context& job) { return applyReading(stored, view, job.progress, counts); },
                     [this](RecordReading reading) { take(std::move(reading)); });
    Q_EMIT outdated();
}

void ReadingResult::take(RecordReading reading)
{
    discard(std::exchange(m_reading, std::make_shared<const RecordReading>(std::move(reading))));
    m_isCurrent = true;
    Q_EMIT changed();
}

} // namespace tensorscope
