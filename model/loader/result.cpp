#include "model/loader/result.h"

namespace tensorscope {

Result::Result(Activity& activity, const QString& title) : m_job(activity, title)
{
    connect(&m_job, &Job::failed, this, &Result::failed);
    connect(&m_job, &Job::stoppedByUser, this, [this] {
        m_isStopped = true;
        Q_EMIT stopped();
    });
}

void Result::resume()
{
    if (m_isStopped)
        refresh();
}

Job& Result::freshJob()
{
    m_isStopped = false;
    m_job.cancel();
    return m_job;
}

} // namespace tensorscope
