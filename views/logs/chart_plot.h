#pragma once

#include "model/analysis/logs/chart.h"
#include "views/plots/line_plot.h"

namespace tensorscope {

/// One tag in a grid of them. Its owner shares the cursor and the zoom among them all.
class ChartPlot : public LinePlot {
    Q_OBJECT

public:
    explicit ChartPlot(Activity& activity);

    void setChart(std::shared_ptr<const Log> log, Chart chart, const ChartOptions& options, bool isSelected);
    const std::string& tag() const { return m_tag; }
    /// Unset hides it.
    void setCursorAt(std::optional<double> position);
    /// How far across a few pixels reach.
    double reach() const { return xAxis->range().size() / 40; }
    /// Every value that was logged, and not just those that are drawn.
    std::string numbers() const override;

Q_SIGNALS:
    /// With the run whose line the pointer is on, if it is on one. Both are unset when it leaves.
    void pointed(std::optional<double> position, std::optional<std::size_t> run);
    /// Unset to show all.
    void zoomed(std::optional<tensorscope::Interval> window);

protected:
    void applyColours() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void useAxis(Across across);
    void zoomAbout(double position, double factor);

    std::shared_ptr<const Log> m_log;
    std::string m_tag;
    std::vector<std::string> m_hiddenRuns;
    QString m_title;
    bool m_isSelected = false;
    std::optional<int> m_dragStart;
    QCPTextElement* m_heading;
    QCPItemStraightLine* m_cursor;
    QCPItemRect* m_dragged;
};

} // namespace tensorscope
