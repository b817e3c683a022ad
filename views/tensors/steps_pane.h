#pragma once

#include "model/loader/run_session.h"
#include "views/common/list_view.h"
#include "views/plots/curves_pane.h"
#include "views/plots/ridge_plot.h"

namespace tensorscope {

/// A run over time: where it went wrong, one tensor from save to save, and what was logged meanwhile.
class StepsPane : public QWidget {
    Q_OBJECT

public:
    StepsPane(RunSession& session, Activity& activity);

    void showTensor(const TensorInfo& tensor);

Q_SIGNALS:
    /// `tensor` is empty unless the save has one whose first bad value should be shown.
    void saveRequested(std::size_t save, const std::string& tensor);
    void tensorRequested();
    void comparisonRequested(std::size_t earlier, std::size_t later);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refreshSaves();
    void refreshButtons();
    void loadHistory();
    void drawHistory();
    void openChosenSave();

    RunSession& m_session;
    std::string m_tensor;
    std::string m_loadedTensor;
    std::vector<TensorMoment> m_history;
    std::size_t m_save = 0;

    Label* m_verdict = (new Label)->bold();
    Label* m_title = (new Label)->bold();
    QComboBox* m_figure = comboBox(tr("Figure by step"), {tr("Norm"), tr("Range"), tr("Change"), tr("Mean and std")});
    ListView* m_saves;
    QToolButton* m_open;
    QToolButton* m_compare;
    RidgePlot* m_ridges;
    LinePlot* m_figures;
    CurvesPane* m_curves;
    Job m_job;
};

} // namespace tensorscope
