#pragma once

#include "model/analysis/logs/chart.h"
#include "views/common/controls.h"
#include "views/plots/line_plot.h"

namespace tensorscope {

/// What a log's steps are called on an axis.
QString stepAxisName(StepUnit unit);

/// One logged number at a time, with its runs overlaid, beside the saves of a run.
class CurvesView : public QWidget {
    Q_OBJECT

public:
    explicit CurvesView(Activity& activity);

    /// It starts on the loss, if there is one.
    void setLog(std::shared_ptr<const Log> log);
    /// Marks the steps at which a run was saved, on the curves that count in the same steps.
    void setSaves(std::vector<double> steps);

private:
    void showChosen();

    std::shared_ptr<const Log> m_log;
    std::vector<std::string> m_tags;
    std::vector<double> m_saves;
    QComboBox* m_choice = comboBox(tr("Logged number"));
    LinePlot* m_plot;
    Job m_job;
};

} // namespace tensorscope
