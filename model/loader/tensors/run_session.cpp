#include "model/loader/tensors/run_session.h"

namespace tensorscope {

RunSession::RunSession(Source source, Activity& activity)
    : m_source(std::move(source)), m_healthJob(activity, tr("Reading the saves")),
      m_logJob(activity, tr("Reading the log"))
{
}

void RunSession::start()
{
    if (isComplete() || m_healthJob.isRunning())
        return;
    const auto open = [source = m_source](Job::Context& job) {
        return std::make_shared<const Run>(Run::open(source, job.progress));
    };
    m_healthJob.start(open, [this](std::shared_ptr<const Run> run) {
        m_run = std::move(run);
        Q_EMIT opened();
        checkSaves();
    });
    if (!m_source.log)
        return;
    m_logJob.start(
        [log = m_source.log](Job::Context& job) {
            const auto events = std::get<IndexedRecordsPtr>(log->open({}, job.progress));
            return readLog(events, *events, job.progress);
        },
        [this](Log log) {
            m_log = std::make_shared<const Log>(std::move(log));
            Q_EMIT logChanged();
        });
}

void RunSession::checkSaves()
{
    const auto take = [this](RunHealth health) {
        m_health = std::make_shared<const RunHealth>(std::move(health));
        Q_EMIT healthChanged();
    };
    m_healthJob.start([run = m_run](Job::Context& job,
                                    const auto& report) { return checkRun(*run, {.partial = report}, job.progress); },
                      take, take);
}

} // namespace tensorscope
