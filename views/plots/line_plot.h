#pragma once

#include "model/analysis/curve.h"
#include "model/analysis/summary/histogram.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Curves over steps. Values that are not finite are crosses along the top, since a gap is easily missed.
class LinePlot : public Plot {
    Q_OBJECT

public:
    /// The ranges of the axes, where they are not to be those of the curves.
    struct Frame {
        std::optional<Interval> steps;
        std::optional<Interval> values;
    };

    LinePlot(const QString& name, Activity& activity);

    void setCurves(std::vector<Curve> curves, const QString& stepName, Frame frame);
    void setCurves(std::vector<Curve> curves, const QString& stepName) { setCurves(std::move(curves), stepName, {}); }
    const std::vector<Curve>& curves() const { return m_curves; }
    /// Draws a line at each of these steps.
    void setMarks(const std::vector<double>& steps);
    /// A line that moves without the curves being drawn again.
    void setPlayhead(double step);
    void setLogScale(bool isLog);
    /// Gives each curve a lane and a scale of its own, the first at the top.
    void setLanes(bool hasLanes);
    /// For a plot whose legend is elsewhere.
    void hideLegend() { m_hasLegend = false; }
    /// Lets the other series fade.
    void highlight(std::optional<std::size_t> series);
    /// The values as logged, whatever the scale lets be drawn.
    std::string numbers() const override;

Q_SIGNALS:
    void pointClicked(std::size_t series, double step);

protected:
    struct Hit {
        const Curve* curve;
        CurvePoint point;
        double distance; ///< In pixels.
    };

    std::optional<Hit> pointNear(QPointF position) const;
    void applyColours() override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Drawn {
        QCPGraph* graph;
        std::size_t curve;
        bool isCrosses;
    };

    double heightOf(std::size_t curve, double value) const;
    void arrangeLanes();
    void rebuild();
    void addCurve(std::size_t index, QCPRange& steps, QCPRange& values);

    std::vector<Curve> m_curves;
    Frame m_frame;
    std::vector<Drawn> m_drawn;
    std::vector<QCPItemStraightLine*> m_marks;
    QCPItemStraightLine* m_playhead = nullptr;
    std::optional<std::size_t> m_highlighted;
    QPoint m_pressedAt;
    std::vector<QCPRange> m_lanes; ///< The range of each curve, while they have lanes.
    bool m_hasLanes = false;
    bool m_isLog = false;
    bool m_hasLegend = true;
};

} // namespace tensorscope
