#include "model/loader/records/index_result.h"

namespace tensorscope {

IndexResult::IndexResult(IndexedRecordsPtr stored, const ReadingResult& reading, Activity& activity)
    : Result(activity, tr("Indexing")), m_records(std::move(stored)), m_problems(m_records->info().problems)
{
    connect(&m_timer, &QTimer::timeout, this, &IndexResult::poll);
    connect(&reading, &Result::changed, this, [this, &reading] {
        if (reading.latest()->numbered() == m_records)
            return;
        m_records = reading.latest()->numbered();
        m_state = m_records->indexState();
        refresh();
        Q_EMIT renumbered();
    });
    IndexResult::refresh();
}

void IndexResult::refresh()
{
    m_timer.start(5);
    freshJob().start([records = m_records](Job::Context& job) { return records->buildIndex(job.progress); },
                     [this](ScanReport report) {
                         m_problems = std::move(report.problems);
                         poll();
                     });
}

void IndexResult::poll()
{
    m_state = m_records->indexState();
    // The first rows cannot come soon enough. After them, each batch of rows costs the views a little.
    if (!isWorking())
        m_timer.stop();
    else if (m_state.records > 0)
        m_timer.start(150);
    Q_EMIT changed();
}

} // namespace tensorscope
