#pragma once

#include "views/common/controls.h"
#include "views/plots/line_plot.h"

namespace tensorscope {

/// One logged number at a time, with its runs overlaid.
class CurvesPane : public QWidget {
    Q_OBJECT

public:
    explicit CurvesPane(Activity& activity);

    /// It starts on the loss, if there is one.
    void setCurves(std::vector<Curve> curves);
    /// Does nothing for a column that has no curve.
    void showColumn(const std::string& column);
    LinePlot& plot() { return *m_plot; }

private:
    void showChosen();

    std::vector<Curve> m_curves;
    std::vector<std::string> m_columns;
    QComboBox* m_choice = comboBox(tr("Logged number"));
    LinePlot* m_plot;
};

} // namespace tensorscope
