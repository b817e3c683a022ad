#include "model/loader/records/log_result.h"

#include "model/query/log_selection.h"

namespace tensorscope {

LogResult::LogResult(IndexedRecordsPtr stored, const SelectionResult& selection, const ViewState& state,
                     Activity& activity)
    : Result(activity, tr("Reading the log")), m_records(std::move(stored)), m_selection(selection), m_state(state)
{
    if (isLog(m_records->info()))
        connect(&selection, &Result::changed, this, &LogResult::refresh);
}

void LogResult::catchUp(const IndexedRecordsPtr& newer)
{
    m_records = newer;
    m_isAhead = true;
    const auto work = [earlier = m_log, newer](Job::Context& job) {
        return std::make_shared<const Log>(continueLog(*earlier, newer, job.progress));
    };
    freshJob().start(work, [this](std::shared_ptr<const Log> log) { take(std::move(log)); });
}

void LogResult::refresh()
{
    Job& job = freshJob();
    if (m_selection.records()) {
        const auto work = [records = m_records, view = m_state.view()](Job::Context& context) {
            return std::make_shared<const Log>(selectLog(records, view, context.progress));
        };
        job.start(work, [this](std::shared_ptr<const Log> log) { take(std::move(log)); });
    }
    take(nullptr);
}

void LogResult::take(std::shared_ptr<const Log> log)
{
    discard(std::exchange(m_log, std::move(log)));
    Q_EMIT changed();
}

} // namespace tensorscope
