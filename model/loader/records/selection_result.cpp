#include "model/loader/records/selection_result.h"

namespace tensorscope {

View selectingPartOf(const View& view)
{
    constexpr ViewParts parts = {ViewPart::Selection, ViewPart::Columns};
    // Only with a limit does the order say which records there are.
    View part = partOf(view, view.limit ? parts.with({ViewPart::Order}) : parts);
    part.dropMeaningless();
    return part;
}

SelectionResult::SelectionResult(const ReadingResult& reading, const ViewState& state, Activity& activity)
    : Result(activity, tr("Preparing")), m_reading(reading), m_state(state), m_selecting(selectingPartOf(state.view()))
{
    connect(&reading, &ReadingResult::outdated, this, &SelectionResult::clear);
    connect(&reading, &Result::changed, this, &SelectionResult::refresh);
    state.watch({ViewPart::Selection, ViewPart::Columns, ViewPart::Order}, this, [this] { refresh(); });
}

bool SelectionResult::hasAllRecords() const
{
    return partOf(m_state.view(), {ViewPart::Selection}) == View{.seed = m_state.view().seed};
}

void SelectionResult::clear()
{
    freshJob();
    m_records = nullptr;
    m_selecting = selectingPartOf(m_state.view());
    Q_EMIT changed();
}

void SelectionResult::refresh()
{
    if (selectingPartOf(m_state.view()) != m_selecting)
        clear();
    const std::shared_ptr<const RecordReading> reading = m_reading.current();
    if (!reading)
        return;
    const auto work = [reading, view = m_state.view(), findings = m_reading.findings()](Job::Context& job) {
        return selectRecords(*reading, view, job.progress, {.findings = findings});
    };
    freshJob().start(work, [this](RecordSetPtr records) {
        if (!m_records) { // Otherwise only the order has changed.
            m_records = std::move(records);
            Q_EMIT changed();
        }
        Q_EMIT accepted();
    });
}

} // namespace tensorscope
