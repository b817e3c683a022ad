#pragma once

#include "model/analysis/checks/tensor_checks.h"
#include "model/analysis/layers/weight_figures.h"
#include "model/loader/result.h"

namespace tensorscope {

/// The statistics of some tensors, which fill in one by one, and the findings after them.
class FiguresResult : public Result {
    Q_OBJECT

public:
    /// Null for a tensor that has not been read yet.
    using Statistics = std::vector<std::shared_ptr<const TensorStatistics>>;

    FiguresResult(TensorSetPtr tensors, Activity& activity);
    ~FiguresResult() override;

    /// Never null, and never changed once it has been handed out.
    const std::shared_ptr<const Statistics>& statistics() const { return m_statistics; }
    /// Null until every tensor has been read.
    const std::shared_ptr<const CheckReport>& report() const { return m_report; }
    /// Whether that has the findings about matrices too.
    bool isChecked() const { return m_isChecked; }

Q_SIGNALS:
    void checked();

private:
    void refresh() override;
    void checkMatrices(const CheckReport& soFar);
    void take(CheckReport report);

    TensorSetPtr m_tensors;
    std::shared_ptr<const Statistics> m_statistics;
    std::shared_ptr<const CheckReport> m_report;
    bool m_isChecked = false;
};

ModelFigures weightFiguresOf(const FiguresResult::Statistics& statistics);

} // namespace tensorscope
