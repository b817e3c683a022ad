#include "model/loader/job.h"

#include "model/io/process.h"
#include "model/loader/error_text.h"
#include "model/loader/qt_text.h"

#include <QMetaMethod>
#include <QThreadPool>

namespace tensorscope {
namespace {

/// Scans do their work on oneTBB's threads. These mostly wait for that, so there are enough of them that what is on
/// screen never queues behind a scan.
QThreadPool& jobThreads()
{
    static QThreadPool pool;
    pool.setMaxThreadCount(128);
    return pool;
}

/// With every core at work, the GUI thread must still not wait for its turn.
void runInBackground(std::function<void()> work)
{
    jobThreads().start([work = std::move(work)] {
        lowerThreadPriority();
        work();
    });
}

} // namespace

Activity::~Activity()
{
    qDeleteAll(findChildren<Job*>()); // While they can still take themselves off the list.
}

const Job* Activity::foremost() const
{
    const auto found = std::ranges::find_if(m_running, [](const Job* job) { return !job->title().isEmpty(); });
    return found == m_running.end() ? nullptr : *found;
}

void Activity::stopTitledJobs()
{
    for (Job* job : QList(m_running)) {
        if (m_running.contains(job) && !job->title().isEmpty()) {
            job->cancel();
            Q_EMIT job->stoppedByUser();
        }
    }
}

void Job::Context::post(std::function<void(Job&)> deliver)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_job)
        return;
    const auto deliverIfWanted = [self = m_self.lock(), deliver = std::move(deliver)] {
        if (!self->progress.isCancelled())
            deliver(*self->m_job);
    };
    QMetaObject::invokeMethod(m_job, deliverIfWanted, Qt::QueuedConnection);
}

Job::Job(Activity& activity, QString title) : m_activity(activity), m_title(std::move(title)) {}

Job::~Job()
{
    cancel();
}

void Job::cancel()
{
    const std::shared_ptr<Context> context = std::exchange(m_context, nullptr);
    if (context) {
        context->progress.cancel();
        m_activity.m_running.removeOne(this);
        const std::scoped_lock lock(context->m_mutex);
        context->m_job = nullptr;
    }
}

void Job::waitForAll()
{
    jobThreads().waitForDone();
}

void Job::run(std::function<std::function<void()>(Context&)> work)
{
    cancel();
    m_context = std::make_shared<Context>();
    m_context->m_job = this;
    m_context->m_self = m_context;
    m_activity.m_running.append(this);
    runInBackground([context = m_context, work = std::move(work)] {
        std::function<void()> conclude;
        QString failure;
        try {
            conclude = work(*context);
        } catch (const Cancelled&) {
            conclude = [] {};
        } catch (const std::bad_alloc&) {
            failure = errorText(Error({ErrorCode::OutOfMemory}, "There is not enough memory for this."));
        } catch (const Error& error) {
            failure = errorText(error);
        } catch (const std::exception& error) {
            failure = shown(error.what());
        }
        context->post([conclude = std::move(conclude), failure](Job& job) {
            job.cancel();
            if (conclude)
                conclude();
            else
                job.fail(failure);
        });
    });
}

void Job::fail(const QString& message)
{
    if (isSignalConnected(QMetaMethod::fromSignal(&Job::failed)))
        Q_EMIT failed(message);
    else
        Q_EMIT m_activity.failed(message);
}

void discard(std::shared_ptr<const void> value)
{
    runInBackground([value = std::move(value)]() mutable { value.reset(); });
}

} // namespace tensorscope
