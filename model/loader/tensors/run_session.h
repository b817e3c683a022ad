#pragma once

#include "model/analysis/logs/log.h"
#include "model/analysis/runs/run_history.h"
#include "model/loader/job.h"

namespace tensorscope {

/// A run's saves and its log, shared by the pages of those saves. Nothing is read until start().
class RunSession : public QObject {
    Q_OBJECT

public:
    RunSession(Source source, Activity& activity);

    void start();
    const Source& source() const { return m_source; }
    /// Null until the saves are open.
    const std::shared_ptr<const Run>& run() const { return m_run; }
    /// Of the saves read so far.
    const std::shared_ptr<const RunHealth>& health() const { return m_health; }
    bool isComplete() const { return m_run && m_health->saves.size() == m_run->saves.size(); }
    /// Null until it has been read.
    const std::shared_ptr<const Log>& log() const { return m_log; }

Q_SIGNALS:
    void opened();
    void healthChanged();
    void logChanged();

private:
    void checkSaves();

    Source m_source;
    std::shared_ptr<const Run> m_run;
    std::shared_ptr<const RunHealth> m_health = std::make_shared<RunHealth>();
    std::shared_ptr<const Log> m_log;
    Job m_healthJob;
    Job m_logJob;
};

} // namespace tensorscope
