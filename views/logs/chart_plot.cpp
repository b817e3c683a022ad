#include "views/logs/chart_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include "views/plots/curves_view.h"

namespace tensorscope {

ChartPlot::ChartPlot(Activity& activity)
    : LinePlot(tr("Curves"), activity), m_heading(new QCPTextElement(this)), m_cursor(new QCPItemStraightLine(this)),
      m_dragged(new QCPItemRect(this))
{
    hideLegend();
    setInteractions({});
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, m_heading);
    plotLayout()->setRowSpacing(0);
    m_heading->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
    m_heading->setMargins({8, 6, 4, 0});
    for (QCPAbstractItem* item : std::initializer_list<QCPAbstractItem*>{m_cursor, m_dragged}) {
        item->setLayer("overlay");
        item->setVisible(false);
        for (QCPItemPosition* position : item->positions())
            position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    }
    connect(this, &QCustomPlot::beforeReplot, this, [this] {
        m_heading->setText(QFontMetrics(m_heading->font()).elidedText(m_title, Qt::ElideMiddle, width() - 16));
    });
}

void ChartPlot::setChart(std::shared_ptr<const Log> log, Chart chart, const ChartOptions& options, bool isSelected)
{
    m_log = std::move(log);
    m_tag = chart.tag;
    m_hiddenRuns = options.hiddenRuns;
    m_isSelected = isSelected;
    m_title = shown(m_tag);
    setAccessibleName(shown(m_tag));
    useAxis(options.across);
    QString axisName = stepAxisName(stepUnitOf(chart));
    if (options.across != Across::Steps)
        axisName = options.across == Across::Elapsed ? tr("time since the run began") : tr("time");
    if (chart.endOffScale)
        axisName += tr("   ⚠ ends off the scale, at %1").arg(qs(rounded(*chart.endOffScale)));
    else if (chart.outliers > 0)
        axisName += tr("   (%1 off the scale)").arg(qs(counted(chart.outliers, "outlier")));
    if (chart.curves.empty())
        axisName = tr("No ticked run has it.");
    setLogScale(options.isLogScale);
    setCurves(std::move(chart.curves), axisName, {chart.steps, chart.values});
}

void ChartPlot::useAxis(Across across)
{
    if (across == Across::Steps)
        return useWholeTicks(xAxis);
    if (across == Across::Elapsed) {
        const auto ticker = QSharedPointer<QCPAxisTickerTime>::create();
        ticker->setTimeFormat("%h:%m:%s");
        xAxis->setTicker(ticker);
    } else {
        const auto ticker = QSharedPointer<QCPAxisTickerDateTime>::create();
        ticker->setDateTimeFormat("hh:mm:ss\nd MMM");
        xAxis->setTicker(ticker);
    }
    xAxis->ticker()->setTickCount(3);
}

void ChartPlot::setCursorAt(std::optional<double> position)
{
    m_cursor->point1->setCoords(position.value_or(0), 0);
    m_cursor->point2->setCoords(position.value_or(0), 1);
    m_cursor->setVisible(position.has_value());
    m_cursor->layer()->replot();
}

std::string ChartPlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({"run", "tag", "step", "wall_time", "value"});
    for (const SeriesPtr& series : m_log->seriesOf(m_tag)) {
        if (series->kind != Logged::Number || std::ranges::count(m_hiddenRuns, series->run) > 0)
            continue;
        for (const auto& [step, wallTime, value] : series->moments)
            text.appendRow({series->run, m_tag}, {step, wallTime, value});
    }
    return text.take().toString();
}

void ChartPlot::applyColours()
{
    LinePlot::applyColours();
    QFont bold = font();
    bold.setBold(true);
    m_heading->setFont(bold);
    m_heading->setTextColor(m_isSelected ? seriesColour(palette()) : toneColour(palette(), Tone::Plain));
    m_cursor->setPen(toneColour(palette(), Tone::Muted));
    m_dragged->setPen(Qt::NoPen);
    m_dragged->setBrush(withAlpha(seriesColour(palette()), 50));
}

void ChartPlot::zoomAbout(double position, double factor)
{
    const QCPRange range = xAxis->range();
    Q_EMIT zoomed(Interval{position - (position - range.lower) * factor, position + (range.upper - position) * factor});
}

void ChartPlot::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton)
        m_dragStart = event->pos().x();
}

void ChartPlot::mouseMoveEvent(QMouseEvent* event)
{
    const double position = xAxis->pixelToCoord(event->position().x());
    if (m_dragStart) {
        m_dragged->topLeft->setCoords(xAxis->pixelToCoord(*m_dragStart), 0);
        m_dragged->bottomRight->setCoords(position, 1);
        m_dragged->setVisible(true);
    }
    const std::optional<Hit> hit = pointNear(event->position());
    const bool isOnLine = hit && hit->distance < 8;
    Q_EMIT pointed(position, isOnLine ? std::optional(hit->curve->series) : std::nullopt);
}

void ChartPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const int start = m_dragStart.value_or(event->pos().x());
    m_dragStart.reset();
    m_dragged->setVisible(false);
    m_dragged->layer()->replot();
    if (std::abs(event->pos().x() - start) > 4) {
        const QCPRange window(xAxis->pixelToCoord(start), xAxis->pixelToCoord(event->position().x()));
        Q_EMIT zoomed(Interval{window.lower, window.upper});
    }
}

void ChartPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    Q_EMIT zoomed(std::nullopt);
}

void ChartPlot::wheelEvent(QWheelEvent* event)
{
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return event->ignore(); // It scrolls the grid.
    zoomAbout(xAxis->pixelToCoord(event->position().x()), std::pow(0.7, event->angleDelta().y() / 120.0));
}

void ChartPlot::keyPressEvent(QKeyEvent* event)
{
    const double position = m_cursor->visible() ? m_cursor->point1->key() : xAxis->range().center();
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoomAbout(position, 0.5);
    case Qt::Key_Minus: return zoomAbout(position, 2);
    case Qt::Key_0: Q_EMIT zoomed(std::nullopt); return;
    case Qt::Key_Left: Q_EMIT pointed(position - reach(), std::nullopt); return;
    case Qt::Key_Right: Q_EMIT pointed(position + reach(), std::nullopt); return;
    default: LinePlot::keyPressEvent(event);
    }
}

void ChartPlot::leaveEvent(QEvent* /*event*/)
{
    Q_EMIT pointed(std::nullopt, std::nullopt);
}

} // namespace tensorscope
