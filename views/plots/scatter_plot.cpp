#include "views/plots/scatter_plot.h"

#include "model/data/timestamps.h"
#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include "views/plots/colour_maps.h"
#include <QApplication>
#include <QVector3D>

namespace tensorscope {
namespace {

/// Amounts are coloured in so many steps, which a legend can name.
constexpr std::size_t amountBands = 6;

class DateTicker final : public QCPAxisTicker {
public:
    explicit DateTicker(Scatter::Axis axis) : m_axis(axis) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return qs(timestampTick(tick, m_axis.low, m_axis.high));
    }

private:
    Scatter::Axis m_axis;
};

double placeOn(const Scatter::Axis& axis, double share)
{
    return axis.low * (1 - share) + axis.high * share;
}

QPointF middleOfCell(const Scatter& scatter, std::size_t cell)
{
    const std::size_t row = cell / Scatter::gridWidth;
    return {placeOn(scatter.x, (static_cast<double>(cell % Scatter::gridWidth) + 0.5) / Scatter::gridWidth),
            placeOn(scatter.y, (static_cast<double>(row) + 0.5) / Scatter::gridHeight)};
}

} // namespace

ScatterPlot::ScatterPlot(Activity& activity)
    : Plot(tr("Scatter plot"), activity), m_density(new QCPItemPixmap(this)), m_box(new QCPItemRect(this)),
      m_ring(new QCPItemTracer(this))
{
    m_density->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    m_ring->setStyle(QCPItemTracer::tsCircle);
    m_ring->setSize(12);
    for (QCPAbstractItem* item : std::initializer_list<QCPAbstractItem*>{m_box, m_ring}) {
        item->setLayer("overlay");
        item->setVisible(false);
    }
    plotLayout()->addElement(0, 1, new QCPLayoutGrid);
    auto* aside = static_cast<QCPLayoutGrid*>(plotLayout()->element(0, 1)); // Inside, it would cover points.
    aside->addElement(0, 0, legend);
    aside->addElement(1, 0, new QCPLayoutElement(this));
    aside->setRowStretchFactor(0, 0.001);
    plotLayout()->setColumnStretchFactor(1, 0.001);
}

void ScatterPlot::setScatter(std::shared_ptr<const Scatter> scatter)
{
    m_scatter = std::move(scatter);
    clearPlottables();
    m_ring->setVisible(false);
    for (const auto& [own, axis] : {std::pair(xAxis, m_scatter->x), std::pair(yAxis, m_scatter->y)}) {
        useLogScale(own, false);
        if (axis.isTime)
            own->setTicker(QSharedPointer<DateTicker>::create(axis));
        setAxisRange(own, axis.low, axis.high);
    }
    addBands();
    for (const Scatter::Point& point : m_scatter->points)
        graph(static_cast<int>(bandOf(point.colour)))->addData(point.x, point.y);
    m_density->setVisible(m_scatter->points.empty());
    m_density->topLeft->setCoords(m_scatter->x.low, m_scatter->y.high);
    m_density->bottomRight->setCoords(m_scatter->x.high, m_scatter->y.low);
    setMessage({});
    redraw();
}

/// A graph for each colour, and a last one for the points without.
void ScatterPlot::addBands()
{
    for (const std::string& name : m_scatter->classNames)
        addGraph()->setName(qs(name));
    for (std::size_t band = 0; m_scatter->amounts && band < amountBands; ++band) {
        const auto edge = [this](std::size_t index) {
            return qs(rounded(placeOn(m_scatter->amounts.value(), static_cast<double>(index) / amountBands)));
        };
        addGraph()->setName(band + 1 == amountBands ? "≥ " + edge(band) : "< " + edge(band + 1));
    }
    legend->setVisible(graphCount() > 0);
    addGraph()->removeFromLegend();
    for (int i = 0; i < graphCount(); ++i) {
        graph(i)->setLineStyle(QCPGraph::lsNone);
        graph(i)->setAdaptiveSampling(false);
    }
}

std::size_t ScatterPlot::bandOf(double colour) const
{
    if (!std::isfinite(colour))
        return graphCount() - 1;
    if (const std::optional<Scatter::Axis>& amounts = m_scatter->amounts)
        return static_cast<std::size_t>(
            std::clamp((colour - amounts->low) / (amounts->high - amounts->low) * amountBands, 0.0, amountBands - 1.0));
    return static_cast<std::size_t>(colour);
}

QColor ScatterPlot::colourOfBand(std::size_t band) const
{
    if (std::cmp_equal(band + 1, graphCount()))
        return band == 0 ? seriesColour(palette()) : toneColour(palette(), Tone::Muted);
    if (m_scatter->amounts)
        return gradientOf(false).color(static_cast<double>(band), {-0.7, amountBands - 0.7});
    constexpr std::size_t greySeries = 6; // Here grey is for the others.
    return band == Scatter::mostClasses ? toneColour(palette(), Tone::Muted)
                                        : seriesColour(palette(), band < greySeries ? band : band + 1);
}

QImage ScatterPlot::densityImage() const
{
    std::vector<QColor> colours(graphCount());
    for (std::size_t band = 0; band < colours.size(); ++band)
        colours[band] = colourOfBand(band);
    const auto colourOf = [&](const Scatter::Cell& cell) {
        if (cell.coloured == 0 || m_scatter->amounts)
            return colours[bandOf(cell.colourSum / static_cast<double>(cell.coloured))];
        QVector3D mix;
        for (std::size_t i = 0; i < m_scatter->classNames.size(); ++i)
            mix += QVector3D(colours[i].redF(), colours[i].greenF(), colours[i].blueF()) *
                   static_cast<float>(cell.byClass.at(i));
        mix /= static_cast<float>(cell.coloured) * 1.0001F;
        return QColor::fromRgbF(mix.x(), mix.y(), mix.z());
    };
    const double densest =
        std::log(static_cast<double>(std::ranges::max(m_scatter->grid, {}, &Scatter::Cell::count).count) + 1);
    QImage image(Scatter::gridWidth, Scatter::gridHeight, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (int place = 0; place < std::ssize(m_scatter->grid); ++place) {
        if (const Scatter::Cell& cell = m_scatter->grid[place]; cell.count > 0)
            image.setPixelColor(place % image.width(), image.height() - 1 - place / image.width(),
                                withAlpha(colourOf(cell), 90 + qRound(165 * std::log(cell.count) / densest)));
    }
    return image;
}

void ScatterPlot::applyColours()
{
    Plot::applyColours();
    m_box->setPen(toneColour(palette(), Tone::Muted));
    m_box->setBrush(withAlpha(toneColour(palette(), Tone::Muted), 50));
    m_ring->setPen(QPen(toneColour(palette(), Tone::Plain), 2));
    if (!m_scatter)
        return;
    const bool areMany = m_scatter->points.size() > 1000;
    for (int i = 0; i < graphCount(); ++i)
        graph(i)->setScatterStyle(
            {QCPScatterStyle::ssDisc, withAlpha(colourOfBand(i), areMany ? 160 : 220), areMany ? 4.0 : 7.0});
    if (m_density->visible())
        m_density->setPixmap(QPixmap::fromImage(densityImage()));
}

std::string ScatterPlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    const bool arePoints = m_scatter && !m_scatter->points.empty();
    text.appendRow(std::vector<std::string>{xAxis->label().toStdString(), yAxis->label().toStdString(),
                                            arePoints ? "record" : "count"});
    for (std::size_t i = 0; arePoints && i < m_scatter->points.size(); ++i)
        text.appendRow({}, {m_scatter->points[i].x, m_scatter->points[i].y, m_scatter->points[i].record});
    for (std::size_t i = 0; m_scatter && !arePoints && i < m_scatter->grid.size(); ++i) {
        if (m_scatter->grid[i].count > 0)
            text.appendRow(
                {}, {middleOfCell(*m_scatter, i).x(), middleOfCell(*m_scatter, i).y(), m_scatter->grid[i].count});
    }
    return text.take().toString();
}

QPointF ScatterPlot::coordinatesAt(QPointF position) const
{
    return {xAxis->pixelToCoord(position.x()), yAxis->pixelToCoord(position.y())};
}

/// A cell stands for the first of its records.
std::optional<Scatter::Point> ScatterPlot::pointNear(QPointF position) const
{
    std::optional<Scatter::Point> nearest;
    double reach = 10;
    const auto consider = [&](const Scatter::Point& point) {
        const double distance = QLineF(position, {xAxis->coordToPixel(point.x), yAxis->coordToPixel(point.y)}).length();
        if (distance < reach) {
            reach = distance;
            nearest = point;
        }
    };
    std::ranges::for_each(m_scatter->points, consider);
    for (std::size_t i = 0; m_scatter->points.empty() && i < m_scatter->grid.size(); ++i) {
        if (const QPointF middle = middleOfCell(*m_scatter, i); m_scatter->grid[i].count > 0)
            consider({middle.x(), middle.y(), 0, m_scatter->grid[i].firstRecord});
    }
    return nearest;
}

void ScatterPlot::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && m_scatter && message().isEmpty())
        m_dragStart = event->position();
}

void ScatterPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_scatter || !message().isEmpty())
        return;
    const std::optional<Scatter::Point> point = m_dragStart ? std::nullopt : pointNear(event->position());
    m_box->setVisible(m_dragStart.has_value());
    m_box->topLeft->setCoords(coordinatesAt(m_dragStart.value_or(QPointF())));
    m_box->bottomRight->setCoords(coordinatesAt(event->position()));
    m_ring->setVisible(point.has_value());
    QString text;
    if (point) {
        m_ring->position->setCoords(point->x, point->y);
        const std::uint64_t count = m_scatter->grid[m_scatter->cellAt(point->x, point->y).value_or(0)].count;
        text = m_scatter->points.empty()
                   ? tr("%1 about %2, %3, the first in record %4").arg(qs(counted(count, "point")))
                   : tr("%1, %2 in record %3");
        text = text.arg(qs(rounded(point->x)), qs(rounded(point->y)), qs(grouped(point->record)));
    }
    m_box->layer()->replot();
    Q_EMIT readOut(text);
}

void ScatterPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<QPointF> start = std::exchange(m_dragStart, std::nullopt);
    if (!start)
        return;
    m_box->setVisible(false);
    m_box->layer()->replot();
    const QPointF from = coordinatesAt(*start);
    const QPointF to = coordinatesAt(event->position());
    if ((*start - event->position()).manhattanLength() >= QApplication::startDragDistance())
        Q_EMIT boxPicked({from.x(), to.x()}, {from.y(), to.y()});
    else if (const std::optional<Scatter::Point> point = pointNear(*start))
        Q_EMIT recordPicked(point->record);
}

} // namespace tensorscope
