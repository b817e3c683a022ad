#pragma once

#include "model/analysis/runs/curves.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Curves over steps. Values that are not finite are crosses along the top, since a gap is easily missed.
class LinePlot : public Plot {
    Q_OBJECT

public:
    LinePlot(const QString& name, Activity& activity);

    /// Each is named by its run.
    void setCurves(std::vector<Curve> curves, const QString& stepName);
    const std::vector<Curve>& curves() const { return m_curves; }
    /// Draws a line at each of these steps.
    void setMarks(const std::vector<double>& steps);
    void setLogScale(bool isLog);
    /// The values as logged, whatever the scale lets be drawn.
    std::string numbers() const override;

protected:
    void applyColours() override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void rebuild();

    std::vector<Curve> m_curves;
    std::vector<std::size_t> m_curveOfGraph;
    bool m_isLog = false;
};

} // namespace tensorscope
