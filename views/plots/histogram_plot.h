#pragma once

#include "model/analysis/summary/histogram.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Histograms over the same bins, or bars for the commonest values. What lies outside the bins is counted in a bar
/// of its own at each end.
class HistogramPlot : public Plot {
    Q_OBJECT

public:
    struct Series {
        QString name;
        Histogram histogram;
    };

    explicit HistogramPlot(Activity& activity);

    /// With `categories`, each bin is one of them.
    void setSeries(std::vector<Series> series, QStringList categories = {});
    const std::vector<Series>& series() const { return m_series; }
    void setLogScale(bool isLog);
    /// Whether several series are drawn as shares, so that their sizes do not matter.
    void setShares(bool areShares);
    /// For the series that are set next.
    void setDates(bool areDates) { m_areDates = areDates; }
    std::string numbers() const override;

    /// The middle of a bin on screen. Bin -1 is what lies below, and the one after the last what lies above.
    QPoint centreOf(int bin) const;

Q_SIGNALS:
    void binsPicked(int first, int last);
    /// `around` runs from 0 at the first edge to 1 at the last.
    void zoomRequested(double factor, double around);

protected:
    void applyColours() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void rebuild();
    /// Returns its greatest height. `floor` is the bottom of the axis.
    double addSeries(std::size_t index, double floor);
    double unitOf(const Series& series) const;
    void labelAxis();
    double keyOf(int bin) const;
    int binAt(QPointF position) const;
    int firstBin() const;
    int lastBin() const;
    QString describe(int bin) const;
    void markBins(int first, int last);
    void zoom(double factor, double around);

    std::vector<Series> m_series;
    QStringList m_categories;
    bool m_isLog = false;
    bool m_areShares = true;
    bool m_areDates = false;
    QCPItemRect* m_mark;
    std::optional<int> m_dragStart;
};

} // namespace tensorscope
