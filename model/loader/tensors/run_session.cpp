#include "model/loader/tensors/run_session.h"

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
    m_curvesJob.start(
        [log = m_source.log](Job::Context& job) {
            return readCurves(*std::get<IndexedRecordsPtr>(log->open({}, job.progress)), ColumnChoice::all(),
                              job.progress);
        },
        [this](std::vector<Curve> curves) {
            m_curves = std::move(curves);
            Q_EMIT curvesChanged();
        });
}

void RunSession::checkSaves()
{
    const auto take = [this](RunHealth health) {
        m_health = std::make_shared<const RunHealth>(std::move(health));
        Q_EMIT healthChanged();
    };
    m_healthJob.start(
        [run = m_run](Job::Context& job, const auto& report) { return checkRun(*run, {}, job.progress, report); }, take,
        take);
}

} // namespace tensorscope
