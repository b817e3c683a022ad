#pragma once

#include "model/io/file.h"
#include "model/io/progress.h"

#include <QObject>

#include <functional>
#include <memory>
#include <mutex>

namespace tensorscope {

class Job;

/// What one window is doing: the jobs that are running, for its status bar, and the files that it has open.
class Activity : public QObject {
    Q_OBJECT

public:
    ~Activity() override;

    bool isIdle() const { return m_running.isEmpty(); }
    /// The longest-running of those that have a title.
    const Job* foremost() const;
    /// Cancels all that have a title.
    void stopTitledJobs();

    /// No picture or table may be saved over one of these.
    const std::vector<Path>& inputs() const { return m_inputs; }
    void addInputs(const std::vector<Path>& paths) { m_inputs.insert(m_inputs.end(), paths.begin(), paths.end()); }

Q_SIGNALS:
    void succeeded(const QString& message);
    void failed(const QString& message);

private:
    friend class Job;
    QList<Job*> m_running;
    std::vector<Path> m_inputs;
};

/// Work on another thread whose results arrive on this one. Starting again cancels what was started before, and so
/// does destroying it; neither waits. Nothing from cancelled work is ever delivered.
class Job : public QObject {
    Q_OBJECT

public:
    /// The work's side of one run.
    class Context {
    public:
        Progress progress;

    private:
        friend class Job;

        /// Runs `deliver` on the job's thread, unless the run has been cancelled by then.
        void post(std::function<void(Job&)> deliver);

        std::mutex m_mutex;
        Job* m_job = nullptr;
        std::weak_ptr<Context> m_self;
    };

    /// With a title, the user sees its progress and can stop it.
    explicit Job(Activity& activity, QString title = {});
    ~Job() override;

    /// `work` takes a Context and returns what `done` takes. It must own everything that it uses: only
    /// `done` may refer to objects of this thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        run([work = std::move(work), done = std::move(done)](Context& context) mutable -> std::function<void()> {
            auto result = std::make_shared<decltype(work(context))>(work(context));
            return [done, result] { done(std::move(*result)); };
        });
    }
    /// The same for work with results on the way: it also takes a function that hands one to `takeInterim`.
    template <typename Work, typename Done, typename TakeInterim>
    void start(Work work, Done done, TakeInterim takeInterim)
    {
        const auto withInterim = [work = std::move(work), takeInterim](Context& context) {
            return work(context, [&context, &takeInterim]<typename Interim>(Interim interim) {
                context.post([takeInterim, held = std::make_shared<Interim>(std::move(interim))](Job&) {
                    takeInterim(std::move(*held));
                });
            });
        };
        start(withInterim, std::move(done));
    }

    void cancel();
    bool isRunning() const { return m_context != nullptr; }
    const QString& title() const { return m_title; }
    double fraction() const { return m_context ? m_context->progress.fraction() : 0; }

    /// Blocks until all work, cancelled or not, has ended.
    static void waitForAll();

Q_SIGNALS:
    /// With nothing connected to this, the Activity tells of the failure.
    void failed(const QString& message);
    void stoppedByUser();

private:
    void run(std::function<std::function<void()>(Context&)> work);
    void fail(const QString& message);

    Activity& m_activity;
    QString m_title;
    std::shared_ptr<Context> m_context;
};

/// Lets go of something large on another thread, where freeing it stalls nothing.
void discard(std::shared_ptr<const void> value);

} // namespace tensorscope
