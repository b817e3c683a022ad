#include "views/plots/line_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

#include <ranges>

namespace tensorscope {

LinePlot::LinePlot(const QString& name, Activity& activity) : Plot(name, activity)
{
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    setPlottingHint(QCP::phFastPolylines);
    useWholeTicks(xAxis);
    yAxis2->setRange(0, 1);
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignHCenter);
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    legend->setMargins({4, 0, 4, 0});
    axisRect()->insetLayout()->setMargins({});
    connect(this, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) { m_pressedAt = event->pos(); });
    connect(this, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
        const bool isClick = (m_pressedAt - event->pos()).manhattanLength() <= 3;
        if (const std::optional<Hit> hit = pointNear(event->position());
            hit && isClick && event->button() == Qt::LeftButton)
            Q_EMIT pointClicked(hit->curve->series, hit->point.step);
    });
}

void LinePlot::setCurves(std::vector<Curve> curves, const QString& stepName, Frame frame)
{
    m_curves = std::move(curves);
    m_frame = frame;
    xAxis->setLabel(stepName);
    setMessage({});
    rebuild();
}

void LinePlot::setMarks(const std::vector<double>& steps)
{
    for (QCPItemStraightLine* mark : m_marks)
        removeItem(mark);
    m_marks.clear();
    for (const double step : steps) {
        auto* line = m_marks.emplace_back(new QCPItemStraightLine(this));
        line->point1->setCoords(step, 1);
        line->point2->setCoords(step, 2);
        line->setLayer("grid");
    }
    xAxis->grid()->setVisible(steps.empty());
    redraw();
}

void LinePlot::setPlayhead(double step)
{
    if (!m_playhead) {
        m_playhead = new QCPItemStraightLine(this);
        m_playhead->setLayer("overlay");
        redraw();
    }
    m_playhead->point1->setCoords(step, yAxis->range().lower);
    m_playhead->point2->setCoords(step, yAxis->range().upper);
    if (isVisible())
        m_playhead->layer()->replot();
}

void LinePlot::setLogScale(bool isLog)
{
    if (isLog == m_isLog)
        return;
    m_isLog = isLog;
    rebuild();
}

void LinePlot::setLanes(bool hasLanes)
{
    if (hasLanes == m_hasLanes)
        return;
    m_hasLanes = hasLanes;
    rebuild();
}

double LinePlot::heightOf(std::size_t curve, double value) const
{
    if (m_lanes.empty())
        return value;
    const QCPRange& lane = m_lanes[curve];
    const double offset = lane.size() > 0 ? (value - lane.center()) / lane.size() : 0;
    return 0.85 * offset - static_cast<double>(curve);
}

void LinePlot::arrangeLanes()
{
    m_lanes.assign(m_hasLanes ? m_curves.size() : 0, {qQNaN(), qQNaN()});
    for (std::size_t index = 0; index < m_lanes.size(); ++index) {
        for (const CurvePoint& point : m_curves[index].segments | std::views::join) {
            if (std::isfinite(point.value))
                m_lanes[index].expand(point.value);
        }
    }
}

void LinePlot::highlight(std::optional<std::size_t> series)
{
    if (series == m_highlighted)
        return;
    m_highlighted = series;
    redraw();
}

std::string LinePlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({"series", xAxis->label().toStdString(), "value"});
    for (const Curve& curve : m_curves) {
        for (const std::vector<CurvePoint>& segment : curve.segments) {
            for (const auto& [step, value] : segment)
                text.appendRow({curve.name}, {step, value});
        }
    }
    return text.take().toString();
}

void LinePlot::addCurve(std::size_t index, QCPRange& steps, QCPRange& values)
{
    const Curve& curve = m_curves[index];
    QVector<QCPGraphData> crosses;
    for (const std::vector<CurvePoint>& segment : curve.segments) {
        QVector<QCPGraphData> points;
        for (const auto& [step, value] : segment) {
            const bool isDrawn = std::isfinite(value) && (!m_isLog || value > 0);
            points.append({step, isDrawn ? heightOf(index, value) : qQNaN()});
            steps.expand(step);
            if (isDrawn)
                values.expand(value);
            else if (!std::isfinite(value) && !curve.isFaint) // Each run a little lower, so that none hides another.
                crosses.append({step, 0.97 - 0.035 * static_cast<double>(curve.series % 4)});
        }
        QCPGraph* line = m_drawn.emplace_back(Drawn{addGraph(), index, false}).graph;
        line->data()->set(points, true);
        line->setName(shown(curve.name, 60));
        if (segment.size() <= (m_curves.size() <= 16 ? 40 : 1) && !curve.isFaint)
            line->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 5));
        if (&segment != &curve.segments.front() || curve.isFaint || index >= 4)
            line->removeFromLegend();
    }
    if (crosses.isEmpty())
        return;
    // Side by side, they would merge into a bar.
    const double spacing =
        (m_frame.steps ? static_cast<double>(m_frame.steps->high - m_frame.steps->low) : steps.size()) / 30;
    const auto areClose = [spacing](const QCPGraphData& a, const QCPGraphData& b) {
        return std::abs(b.key - a.key) < spacing;
    };
    crosses.erase(std::unique(crosses.begin(), crosses.end(), areClose), crosses.end());
    QCPGraph* marks = m_drawn.emplace_back(Drawn{addGraph(xAxis, yAxis2), index, true}).graph;
    marks->data()->set(crosses);
    marks->setLineStyle(QCPGraph::lsNone);
    marks->removeFromLegend();
}

void LinePlot::rebuild()
{
    clearGraphs();
    m_drawn.clear();
    arrangeLanes();
    QCPRange steps(qQNaN(), qQNaN());
    QCPRange values = steps;
    for (std::size_t index = 0; index < m_curves.size(); ++index)
        addCurve(index, steps, values);
    const auto framed = [](const std::optional<Interval>& given, const QCPRange& own) {
        return given ? QCPRange(static_cast<double>(given->low), static_cast<double>(given->high)) : own;
    };
    steps = framed(m_frame.steps, steps);
    values = framed(m_frame.values, values);
    legend->setVisible(m_hasLegend && m_curves.size() > 1);
    useLogScale(yAxis, m_isLog && values.lower > 0);
    setAxisRange(xAxis, steps.lower - steps.size() / 40, steps.upper + steps.size() / 40);
    if (yAxis->scaleType() == QCPAxis::stLogarithmic)
        setAxisRange(yAxis, values.lower / 1.3, values.upper * 1.3);
    else
        setAxisRange(yAxis, values.lower - values.size() / 12, values.upper + values.size() / 6);
    if (!m_lanes.empty()) {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (int lane = 0; lane < std::ssize(m_lanes); ++lane)
            ticker->addTick(-lane, QStringLiteral("[%1]").arg(lane));
        yAxis->setTicker(ticker);
        setAxisRange(yAxis, 0.4 - static_cast<double>(m_lanes.size()), 0.6);
    }
    redraw();
}

void LinePlot::applyColours()
{
    Plot::applyColours();
    for (const auto& [graph, index, isCrosses] : m_drawn) {
        const Curve& curve = m_curves[index];
        const bool fades = m_highlighted && m_highlighted != curve.series;
        const bool standsOut = m_highlighted == curve.series && !curve.isFaint;
        const QColor colour =
            withAlpha(seriesColour(palette(), curve.series), (curve.isFaint ? 60 : 255) / (fades ? 4 : 1));
        // A wider pen is many times slower on a long line.
        graph->setPen(QPen(colour, standsOut && graph->dataCount() < 500 ? 2 : 1));
        if (isCrosses)
            graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCross, QPen(colour, 2), Qt::NoBrush, 7));
    }
    if (m_playhead)
        m_playhead->setPen(toneColour(palette(), Tone::Plain));
    for (QCPItemStraightLine* mark : m_marks)
        mark->setPen(QPen(withAlpha(toneColour(palette(), Tone::Muted), 110), 1, Qt::DotLine));
}

std::optional<LinePlot::Hit> LinePlot::pointNear(QPointF position) const
{
    const double step = xAxis->pixelToCoord(position.x());
    std::optional<Hit> nearest;
    for (const Curve& curve : m_curves) {
        for (const std::vector<CurvePoint>& segment : curve.segments) {
            if (curve.isFaint || segment.empty())
                continue;
            auto point = std::ranges::lower_bound(segment, step, {}, &CurvePoint::step);
            if (point == segment.end() || (point != segment.begin() && step - (point - 1)->step < point->step - step))
                --point;
            const double height = std::isfinite(point->value)
                                      ? yAxis->coordToPixel(heightOf(&curve - m_curves.data(), point->value))
                                      : axisRect()->top();
            const double distance = std::hypot(xAxis->coordToPixel(point->step) - position.x(), height - position.y());
            if (!nearest || distance < nearest->distance)
                nearest = {&curve, *point, distance};
        }
    }
    return nearest;
}

void LinePlot::mouseMoveEvent(QMouseEvent* event)
{
    Plot::mouseMoveEvent(event);
    if (const std::optional<Hit> hit = pointNear(event->position()))
        Q_EMIT readOut(tr("%1 at %2 %3: %4")
                           .arg(shown(hit->curve->name, 60), xAxis->label(), qs(rounded(hit->point.step)),
                                QString::number(hit->point.value, 'g', 7)));
}

void LinePlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    rebuild();
}

} // namespace tensorscope
