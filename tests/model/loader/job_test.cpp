#include "model/loader/job.h"
#include "tests/support/files.h"
#include "tests/support/registry.h"

#include <QSemaphore>
#include <QSignalSpy>

namespace tensorscope::test {

class JobTest : public QObject {
    Q_OBJECT

    Activity m_activity;

private Q_SLOTS:
    void resultsArriveInOrderOnTheOwnersThread()
    {
        Job job(m_activity);
        Integers seen;
        const auto take = [&](std::int64_t value) {
            seen.push_back(QThread::currentThread() == thread() ? value : -1);
        };
        const auto work = [](Job::Context&, const auto& report) {
            report(1);
            report(2);
            return 3;
        };
        job.start(work, take, take);
        QTRY_VERIFY(m_activity.isIdle());
        COMPARE(seen, (Integers{1, 2, 3}));
    }

    void nothingComesFromWorkThatWasReplacedOrWhoseJobIsGone()
    {
        Integers seen;
        const auto take = [&](std::int64_t value) { seen.push_back(value); };
        const auto gate = std::make_shared<QSemaphore>();
        const auto slow = [gate](Job::Context&, const auto& report) {
            report(1);
            gate->acquire();
            return 2;
        };
        Job job(m_activity);
        job.start(slow, take, take);
        job.start([](Job::Context&) { return 3; }, take);
        Job(m_activity).start(slow, take, take);
        gate->release(2);
        Job::waitForAll();
        QTRY_VERIFY(m_activity.isIdle());
        COMPARE(seen, Integers{3});
    }

    void aFailureIsWordedForTheWindowAndAStopIsNone()
    {
        const QSignalSpy failures(&m_activity, &Activity::failed);
        Job job(m_activity, "Working");
        job.start([](Job::Context&) -> int { throw Error(about("out.csv", ErrorCode::OutputExists), "exists."); },
                  [](int) {});
        QTRY_COMPARE(failures.size(), 1);
        VERIFY_CONTAINS(failures[0][0].toString(), "Replace existing files");

        const QSignalSpy stops(&job, &Job::stoppedByUser);
        const auto endless = [](Job::Context& context) -> int {
            while (true)
                context.progress.throwIfCancelled();
        };
        job.start(endless, [](int) {});
        m_activity.stopTitledJobs();
        Job::waitForAll();
        QCoreApplication::processEvents();
        QVERIFY(stops.size() == 1 && failures.size() == 1);
    }
};

TENSORSCOPE_TEST(JobTest)

} // namespace tensorscope::test

#include "job_test.moc"
