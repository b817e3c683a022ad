#include "views/plots/line_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

namespace tensorscope {

LinePlot::LinePlot(const QString& name, Activity& activity) : Plot(name, activity)
{
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    yAxis2->setRange(0, 1);
    axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignTop | Qt::AlignHCenter);
}

void LinePlot::setCurves(std::vector<Curve> curves, const QString& stepName)
{
    m_curves = std::move(curves);
    xAxis->setLabel(stepName);
    setMessage({});
    rebuild();
}

void LinePlot::setMarks(const std::vector<double>& steps)
{
    clearItems();
    for (const double step : steps) {
        auto* line = new QCPItemStraightLine(this);
        line->point1->setCoords(step, 1);
        line->point2->setCoords(step, 2);
        line->setLayer("grid");
    }
    xAxis->grid()->setVisible(steps.empty());
    redraw();
}

void LinePlot::setLogScale(bool isLog)
{
    m_isLog = isLog;
    rebuild();
}

std::string LinePlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({"series", xAxis->label().toStdString(), "value"});
    for (const Curve& curve : m_curves) {
        for (const std::vector<CurvePoint>& segment : curve.segments) {
            for (const auto& [step, value] : segment)
                text.appendRow({curve.run}, {step, value});
        }
    }
    return text.take().toString();
}

void LinePlot::rebuild()
{
    clearGraphs();
    m_curveOfGraph.clear();
    QCPGraph* crosses = addGraph(xAxis, yAxis2);
    crosses->setLineStyle(QCPGraph::lsNone);
    crosses->removeFromLegend();
    QCPRange steps(qQNaN(), qQNaN());
    QCPRange values = steps;
    for (const Curve& curve : m_curves) {
        for (const std::vector<CurvePoint>& segment : curve.segments) {
            QVector<QCPGraphData> points;
            for (const auto& [step, value] : segment) {
                const bool isDrawn = std::isfinite(value) && (!m_isLog || value > 0);
                points.append({step, isDrawn ? value : qQNaN()});
                steps.expand(step);
                if (isDrawn)
                    values.expand(value);
                else if (!std::isfinite(value))
                    crosses->addData(step, 0.95);
            }
            QCPGraph* line = addGraph();
            line->data()->set(points, true);
            line->setName(shown(curve.run, 60));
            line->setScatterStyle(segment.size() <= 40 ? QCPScatterStyle(QCPScatterStyle::ssDisc, 5)
                                                       : QCPScatterStyle());
            if (&segment != &curve.segments.front() || &curve - m_curves.data() >= 8)
                line->removeFromLegend();
            m_curveOfGraph.push_back(&curve - m_curves.data());
        }
    }
    legend->setVisible(m_curves.size() > 1);
    useLogScale(yAxis, m_isLog && values.lower > 0);
    setAxisRange(xAxis, steps.lower - steps.size() / 40, steps.upper + steps.size() / 40);
    if (yAxis->scaleType() == QCPAxis::stLogarithmic)
        setAxisRange(yAxis, values.lower / 1.3, values.upper * 1.3);
    else
        setAxisRange(yAxis, values.lower - values.size() / 12, values.upper + values.size() / 8);
    redraw();
}

void LinePlot::applyColours()
{
    Plot::applyColours();
    if (graphCount() > 0)
        graph(0)->setScatterStyle(
            QCPScatterStyle(QCPScatterStyle::ssCross, QPen(toneColour(palette(), Tone::Bad), 1.5), Qt::NoBrush, 6));
    for (int i = 1; i < graphCount(); ++i)
        graph(i)->setPen(seriesColour(palette(), m_curveOfGraph[i - 1]));
    for (int i = 0; i < itemCount(); ++i)
        static_cast<QCPItemStraightLine*>(item(i))->setPen(
            QPen(withAlpha(toneColour(palette(), Tone::Muted), 110), 1, Qt::DotLine));
}

void LinePlot::mouseMoveEvent(QMouseEvent* event)
{
    Plot::mouseMoveEvent(event);
    const double step = xAxis->pixelToCoord(event->position().x());
    double nearest = qInf();
    QString text;
    for (const Curve& curve : m_curves) {
        for (const std::vector<CurvePoint>& segment : curve.segments) {
            const auto after = std::ranges::lower_bound(segment, step, {}, &CurvePoint::step);
            for (const CurvePoint& point :
                 std::span(after - (after == segment.begin() ? 0 : 1), after + (after == segment.end() ? 0 : 1))) {
                const double height = std::isfinite(point.value) ? yAxis->coordToPixel(point.value) : 0;
                const double distance = std::abs(xAxis->coordToPixel(point.step) - event->position().x()) +
                                        std::abs(height - event->position().y()) / 20;
                if (distance < nearest) {
                    nearest = distance;
                    text = tr("%1 at %2 %3: %4")
                               .arg(shown(curve.run, 60), xAxis->label(), qs(rounded(point.step)),
                                    QString::number(point.value, 'g', 7));
                }
            }
        }
    }
    Q_EMIT readOut(text);
}

void LinePlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    rebuild();
}

} // namespace tensorscope
