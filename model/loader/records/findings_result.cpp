#include "model/loader/records/findings_result.h"

namespace tensorscope {

FindingsResult::FindingsResult(ReadingResult& reading, const StatisticsResult& statistics, const ViewState& state,
                               Activity& activity)
    : Result(activity, tr("Checking")), m_reading(reading), m_statistics(statistics), m_state(state),
      m_checked(selectingPartOf(checkedView()))
{
    connect(&reading, &ReadingResult::outdated, this, [this] {
        m_reportOfAll = nullptr;
        forget();
    });
    connect(&statistics, &Result::changed, this, &FindingsResult::checkIfCheap);
    connect(&state, &ViewState::changed, this, &FindingsResult::followView);
}

View FindingsResult::checkedView() const
{
    View view = m_state.view();
    view.where = view.place.checkedFilter.value_or(view.where);
    return view;
}

void FindingsResult::followView()
{
    const View checked = selectingPartOf(checkedView());
    if (checked == m_checked)
        return;
    m_checked = checked;
    forget();
    checkIfCheap();
}

void FindingsResult::forget()
{
    freshJob();
    m_report = m_checked == View() ? m_reportOfAll : nullptr;
    Q_EMIT changed();
}

/// A check decodes every picture and keeps a hash of every record, so on much data it waits to be asked for. Naming
/// a parser configuration is asking.
void FindingsResult::checkIfCheap()
{
    const std::shared_ptr<const RecordReading> reading = m_reading.current();
    if (!reading || !m_statistics.all()->isComplete || m_report || isWorking() || isStopped())
        return;
    const IndexedRecordSet& stored = *reading->stored;
    const bool isCheap = stored.info().storedBytes() <= GiB && stored.indexState().records <= 5'000'000;
    if (isCheap || reading->checks.schema)
        check();
}

void FindingsResult::check()
{
    const std::shared_ptr<const RecordReading> reading = m_reading.current();
    if (!reading)
        return;
    const auto work = [reading, view = m_checked, findings = m_reading.findings()](Job::Context& job) {
        return std::make_shared<const CheckReport>(
            checkSelection(*reading, view, job.progress, {.findings = findings}));
    };
    freshJob().start(work, [this](std::shared_ptr<const CheckReport> report) {
        m_report = std::move(report);
        if (m_checked == View()) {
            m_reportOfAll = m_report;
            m_reading.keepFindings({m_report, &m_report->findings});
        }
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

} // namespace tensorscope
