#pragma once

#include "model/loader/job.h"

namespace tensorscope {

/// One thing that is known about an open source. It is worked out in the background, and again whenever what it depends
/// on has changed. Its getters never touch a file.
class Result : public QObject {
    Q_OBJECT

public:
    bool isWorking() const { return m_job.isRunning(); }
    /// Whether the user has stopped its work.
    bool isStopped() const { return m_isStopped; }
    void resume();

Q_SIGNALS:
    void changed();
    void stopped();
    void failed(const QString& message);

protected:
    /// With a title, the user sees its progress and can stop it.
    explicit Result(Activity& activity, const QString& title = {});

    /// Starts over, from what it depends on.
    virtual void refresh() = 0;
    /// Drops any work in hand, and gives the job for the next.
    Job& freshJob();

private:
    Job m_job;
    bool m_isStopped = false;
};

} // namespace tensorscope
