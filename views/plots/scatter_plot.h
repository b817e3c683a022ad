#pragma once

#include "model/analysis/relations/scatter.h"
#include "views/plots/plot.h"

namespace tensorscope {

/// Points, or where there are too many, how densely they lie.
class ScatterPlot : public Plot {
    Q_OBJECT

public:
    explicit ScatterPlot(Activity& activity);

    void setScatter(std::shared_ptr<const Scatter> scatter);
    std::string numbers() const override;

Q_SIGNALS:
    void recordPicked(tensorscope::RecordNumber number);
    void boxPicked(const QCPRange& across, const QCPRange& up);

protected:
    void applyColours() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void addBands();
    std::size_t bandOf(double colour) const;
    QColor colourOfBand(std::size_t band) const;
    QImage densityImage() const;
    QPointF coordinatesAt(QPointF position) const;
    std::optional<Scatter::Point> pointNear(QPointF position) const;

    std::shared_ptr<const Scatter> m_scatter;
    QCPItemPixmap* m_density;
    QCPItemRect* m_box;
    QCPItemTracer* m_ring;
    std::optional<QPointF> m_dragStart;
};

} // namespace tensorscope
