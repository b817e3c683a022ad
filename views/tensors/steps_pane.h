#pragma once

#include "model/loader/tensors/tensor_session.h"
#include "views/common/list_view.h"
#include "views/pane.h"
#include "views/plots/curves_view.h"
#include "views/plots/ridge_plot.h"

namespace tensorscope {

/// A run over time: where it went wrong, one tensor from save to save, and what was logged meanwhile.
class StepsPane : public Pane {
    Q_OBJECT

public:
    explicit StepsPane(TensorSession& session);

    std::string command() const override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showTensor();
    void compareWithPrevious();
    void refreshSaves();
    void refreshButtons();
    void loadHistory();
    void drawHistory();
    void openChosenSave();

    TensorSession& m_session;
    RunSession& m_run;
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
    CurvesView* m_curves;
    Job m_job;
};

} // namespace tensorscope
