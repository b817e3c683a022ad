#include "model/loader/run_session.h"

namespace tensorscope {

RunSession::RunSession(Source source, Activity& activity)
    : m_source(std::move(source)), m_healthJob(activity, tr("Reading the saves")),
      m_curvesJob(activity, tr("Reading the log"))
{
}

void RunSession::start()
{
    if (isComplete() || m_healthJob.isRunning())
        return;
    const auto take = [this](RunHealth health) {
        m_health = std::make_shared<const RunHealth>(std::move(health));
        Q_EMIT healthChanged();
    };
    const auto work = [this, take, source = m_source](Job::Context& job) {
        const auto run = std::make_shared<const Run>(Run::open(source, job.progress));
        job.post([this, run] {
            m_run = run;
            Q_EMIT opened();
        });
        return checkRun(*run, job.progress,
                        [&](RunHealth soFar) { job.post([take, soFar = std::move(soFar)] { take(soFar); }); });
    };
    m_healthJob.start(work, take);
    if (!m_source.log)
        return;
    m_curvesJob.start(
        [log = m_source.log](Job::Context& job) {
            return readCurves(*std::get<RecordSetPtr>(log->open({}, job.progress)), ColumnChoice::all(), job.progress);
        },
        [this](std::vector<Curve> curves) {
            m_curves = std::move(curves);
            Q_EMIT curvesChanged();
        });
}

} // namespace tensorscope
