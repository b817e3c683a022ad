#pragma once

#include "views/common/controls.h"
#include "views/plots/line_plot.h"

namespace tensorscope {

/// One logged number at a time, with its runs overlaid.
class CurvesView : public QWidget {
    Q_OBJECT

public:
    explicit CurvesView(Activity& activity);

    /// It starts on the loss, if there is one.
    void setCurves(std::vector<Curve> curves);
    /// Does nothing for a column that has no curve.
    void showColumn(const std::string& column);
    /// Empty if there is none.
    std::string shownColumn() const { return m_choice->currentIndex() < 0 ? "" : m_columns[m_choice->currentIndex()]; }
    /// Marks the steps at which a run was saved, on the curves that count in the same steps.
    void setSaves(std::vector<double> steps);

Q_SIGNALS:
    void columnChosen(const std::string& column);

private:
    void showChosen();

    std::vector<Curve> m_curves;
    std::vector<std::string> m_columns;
    std::vector<double> m_saves;
    QComboBox* m_choice = comboBox(tr("Logged number"));
    LinePlot* m_plot;
};

} // namespace tensorscope
