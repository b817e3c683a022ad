#pragma once

#include "model/analysis/checks/tensor_checks.h"
#include "model/loader/job.h"

namespace tensorscope {

/// An open set of tensors as the window sees it. Their statistics fill in one by one, and the findings after them.
class TensorSession : public QObject {
    Q_OBJECT

public:
    /// Null for a tensor that has not been read yet.
    using Statistics = std::vector<std::shared_ptr<const TensorStatistics>>;

    TensorSession(TensorSetPtr tensors, Activity& activity);
    ~TensorSession() override;

    Activity& activity() const { return m_activity; }
    const TensorSetPtr& tensors() const { return m_tensors; }
    /// Never null, and never changed once it has been handed out.
    const std::shared_ptr<const Statistics>& statistics() const { return m_statistics; }
    /// Null until every tensor has been read.
    const std::shared_ptr<const CheckReport>& report() const { return m_report; }

    bool isPaused() const { return !m_report && !m_job.isRunning(); }
    void resume();

Q_SIGNALS:
    void statisticsChanged();
    void stateChanged();

private:
    Activity& m_activity;
    TensorSetPtr m_tensors;
    std::shared_ptr<const Statistics> m_statistics;
    std::shared_ptr<const CheckReport> m_report;
    Job m_job{m_activity, tr("Summarising")};
};

} // namespace tensorscope
