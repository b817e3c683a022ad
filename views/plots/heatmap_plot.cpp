#include "views/plots/heatmap_plot.h"

#include "model/export/delimited_text.h"
#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include "views/plots/colour_maps.h"

namespace tensorscope {
namespace {

/// Ticks at whole positions of the plane, labelled with their indices in the tensor.
class IndexTicker final : public QCPAxisTicker {
public:
    IndexTicker(const TensorCursor& cursor, std::size_t side) : m_cursor(cursor), m_side(side) {}

protected:
    double getTickStep(const QCPRange& range) override { return std::ceil(QCPAxisTicker::getTickStep(range)); }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return m_cursor.plane() && tick >= 0 ? m_cursor.titleAlong(m_side, std::llround(tick)) : QString();
    }

private:
    const TensorCursor& m_cursor;
    std::size_t m_side;
};

} // namespace

HeatmapPlot::HeatmapPlot(TensorCursor& cursor)
    : Plot(tr("Heatmap"), cursor.activity()), m_cursor(cursor), m_map(new QCPColorMap(xAxis, yAxis)),
      m_scale(addColourScale(*this)), m_lows(addGraph()), m_highs(addGraph()), m_nonFinite(addGraph()),
      m_marks{addGraph(), addGraph()}, m_focus(new QCPItemRect(this)), m_job(cursor.activity(), tr("Drawing")),
      m_cellJob(cursor.activity())
{
    useLogScale(m_scale->axis(), false);
    for (QCPGraph* marks : m_marks) {
        marks->setLineStyle(QCPGraph::lsNone);
        marks->setLayer("axes");
    }
    m_map->setColorScale(m_scale);
    m_map->setInterpolate(false);
    m_lows->setChannelFillGraph(m_highs);
    m_nonFinite->setLineStyle(QCPGraph::lsNone);
    m_nonFinite->setScatterStyle(
        QCPScatterStyle(QCPScatterStyle::ssCircle, QPen(QColor(nonFiniteColour), 2), Qt::NoBrush, 13));
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeZoomFactor(0.7);

    m_loadTimer.setSingleShot(true);
    connect(&m_loadTimer, &QTimer::timeout, this, &HeatmapPlot::load);
    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this,
            [this] { keepInside(isVector() ? 0 : 1); });
    connect(yAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this] {
        if (!isVector())
            keepInside(0);
    });
    connect(&cursor, &TensorCursor::planeChanged, this, &HeatmapPlot::takePlane);
    connect(&cursor, &TensorCursor::jumped, this, &HeatmapPlot::showFocus);
    connect(&cursor, &TensorCursor::rowNamesChanged, this, [this] { replot(rpQueuedReplot); });
    connect(this, &QCustomPlot::beforeReplot, this, &HeatmapPlot::arrange);
    connect(&m_job, &Job::failed, this, &Plot::setMessage);
    takePlane();
}

void HeatmapPlot::setLook(const Look& look)
{
    m_look = look;
    if (!m_heatmap.cells.empty())
        display(std::move(m_heatmap));
}

/// Makes cells square unless that would leave a sliver, and keeps the marks at the edges.
void HeatmapPlot::arrange()
{
    constexpr double leastShare = 0.2;
    const QMargins margins = axisRect()->margins();
    const QSizeF room(width() - margins.left() - margins.right() - 70, height() - margins.top() - margins.bottom());
    const QSizeF square = QSizeF(xAxis->range().size(), yAxis->range().size()).scaled(room, Qt::KeepAspectRatio);
    const bool fits = !isVector() && square.width() >= leastShare * room.width() &&
                      square.height() >= leastShare * room.height() && square.width() >= xAxis->range().size();
    axisRect()->setMaximumSize(fits ? square.toSize() : QSize(QWIDGETSIZE_MAX, QWIDGETSIZE_MAX));

    for (std::size_t side = 0; side < 2; ++side) {
        const QCPRange across = axisOf(1 - side)->range();
        const double edge =
            across.lower + across.size() * 5 / std::max(side == 0 ? axisRect()->width() : axisRect()->height(), 10);
        m_marks.at(side)->data()->clear();
        for (const std::int64_t line : m_cursor.markedAlong(side))
            m_marks.at(side)->addData(side == 0 ? edge : static_cast<double>(line),
                                      side == 0 ? static_cast<double>(line) : edge);
    }
}

void HeatmapPlot::takePlane()
{
    m_job.cancel();
    m_cellJob.cancel();
    m_heatmap.cells.clear();
    m_heatmap.rows = m_heatmap.columns = 0;
    m_heatmap.isComplete = false;
    m_focus->setVisible(false);
    const bool canDraw = m_cursor.plane() && isNumeric(m_cursor.tensor().dtype);
    const Shape before = std::exchange(m_shape, canDraw ? m_cursor.plane()->tensor(0).shape : Shape{0, 0});
    if (!canDraw)
        return setMessage(m_cursor.plane() ? tr("Only numbers can be drawn. See them under Values.")
                                           : m_cursor.reasonForNoPlane());
    if (before != m_shape) {
        setMessage(tr("Reading…"));
        m_map->setVisible(!isVector());
        m_scale->setVisible(!isVector());
        m_scale->setMaximumSize(isVector() ? 0 : QWIDGETSIZE_MAX, QWIDGETSIZE_MAX);
        yAxis->setRangeReversed(!isVector());
        axisRect()->setRangeDrag(isVector() ? Qt::Horizontal : Qt::Horizontal | Qt::Vertical);
        axisRect()->setRangeZoom(axisRect()->rangeDrag());
        useLogScale(yAxis, false);
        for (std::size_t side = 0; side < (isVector() ? 1 : 2); ++side)
            axisOf(side)->setTicker(QSharedPointer<IndexTicker>::create(m_cursor, side));
        showAll();
    }
    load();
}

void HeatmapPlot::showAll()
{
    for (std::size_t side = 0; side < (isVector() ? 1 : 2); ++side)
        axisOf(side)->setRange(-0.5, static_cast<double>(m_shape[side]) - 0.5);
    replot(rpQueuedReplot);
}

void HeatmapPlot::showFocus()
{
    if (!m_cursor.focus() || m_shape[0] == 0)
        return;
    const auto row = static_cast<double>(m_cursor.focus()->first);
    const auto column = static_cast<double>(m_cursor.focus()->second);
    for (std::size_t side = 0; side < 2; ++side) {
        if (!m_cursor.markedAlong(side).empty())
            return showLine(side, side == 0 ? row : column);
    }
    axisOf(0)->setRange(row, isVector() ? 200 : 40, Qt::AlignCenter);
    if (!isVector())
        xAxis->setRange(column, 60, Qt::AlignCenter);
    for (QCPItemPosition* corner : {m_focus->topLeft, m_focus->bottomRight}) {
        const double half = corner == m_focus->topLeft ? -0.5 : 0.5;
        corner->setTypeY(isVector() ? QCPItemPosition::ptAxisRectRatio : QCPItemPosition::ptPlotCoords);
        corner->setCoords((isVector() ? row : column) + half, (isVector() ? 0.5 : row) + half);
    }
    m_focus->setVisible(true);
    readCell(m_cursor.focus()->first, m_cursor.focus()->second);
    replot(rpQueuedReplot);
}

void HeatmapPlot::showLine(std::size_t side, double line)
{
    constexpr double linesInView = 128;
    showAll();
    axisOf(side)->setRange(line, linesInView, Qt::AlignCenter);
    m_focus->setVisible(false);
    const std::span<const std::int64_t> marked = m_cursor.markedAlong(side);
    const QString first = m_cursor.titleAlong(side, marked.front());
    if (marked.size() == 1)
        Q_EMIT readOut(side == 0 ? tr("Row %1 is marked.").arg(first) : tr("Column %1 is marked.").arg(first));
    else
        Q_EMIT readOut(side == 0 ? tr("The rows are marked at the left.") : tr("The columns are marked at the top."));
}

void HeatmapPlot::keepInside(std::size_t side)
{
    QCPAxis* axis = axisOf(side);
    const auto size = static_cast<double>(std::max<std::int64_t>(m_shape[side], 1));
    const double span = std::clamp(axis->range().size(), std::min(size, 3.0), size);
    const double low = std::clamp(axis->range().center() - span / 2, -0.5, size - 0.5 - span);
    const QSignalBlocker blocker(axis);
    axis->setRange(low, low + span);
    m_loadTimer.start(40);
}

Box HeatmapPlot::boxInView() const
{
    Box box = wholeBox(m_shape);
    for (std::size_t side = 0; side < (isVector() ? 1 : 2); ++side) {
        const QCPRange range = axisOf(side)->range();
        const std::int64_t first = std::clamp<std::int64_t>(std::llround(range.lower), 0, m_shape[side] - 1);
        box[side] = {first, std::clamp<std::int64_t>(std::llround(range.upper), first, m_shape[side] - 1) - first + 1};
    }
    return box;
}

void HeatmapPlot::load()
{
    m_loadTimer.stop();
    if (!isVisible() || m_shape[0] == 0)
        return;
    // Cells are at least two pixels across, or one that stands out would be lost in drawing.
    const QSize room = QSize(width() - 120, height() - 40).expandedTo({16, 16}) / 2;
    const auto work = [plane = m_cursor.plane(), box = boxInView(), rows = isVector() ? width() : room.height(),
                       columns = room.width()](Job::Context& job, const auto& report) {
        return computeHeatmap(*plane, 0, box, rows, columns, job.progress, report);
    };
    const auto take = [this](Heatmap heatmap) { display(std::move(heatmap)); };
    m_job.start(work, take, take);
}

double HeatmapPlot::centreOf(std::size_t side, std::int64_t cell) const
{
    const Extent& extent = m_heatmap.box[side];
    const double size =
        static_cast<double>(extent.count) / static_cast<double>(side == 0 ? m_heatmap.rows : m_heatmap.columns);
    return static_cast<double>(extent.start) - 0.5 + (static_cast<double>(cell) + 0.5) * size;
}

void HeatmapPlot::display(Heatmap heatmap)
{
    constexpr int mostRings = 200;
    m_heatmap = std::move(heatmap);
    const Interval range = m_heatmap.range().value_or(Interval{0, 1});
    for (QCPGraph* graph : {m_lows, m_highs, m_nonFinite})
        graph->data()->clear();
    if (isVector())
        displayLine(range);
    else
        displayMap(range);

    const auto marked = std::ranges::count(m_heatmap.cells, true, &Heatmap::Cell::hasNonFinite);
    const bool areFew = marked <= mostRings;
    xAxis->setLabel(marked > 0 ? tr("Magenta is NaN or infinity") : QString());
    for (std::int64_t i = 0; (areFew || isVector()) && i < std::ssize(m_heatmap.cells); ++i) {
        const double row = centreOf(0, i / m_heatmap.columns);
        if (m_heatmap.cells[i].hasNonFinite)
            m_nonFinite->addData(isVector() ? row : centreOf(1, i % m_heatmap.columns),
                                 isVector() ? yAxis->range().center() : row);
    }
    setMessage({});
    redraw();
}

void HeatmapPlot::displayMap(Interval range)
{
    const bool isSigned = m_look.shown == Heatmap::Shown::Extremes || m_look.shown == Heatmap::Shown::Means;
    const Interval extent = m_look.range.value_or(range);
    const bool diverges = m_look.colours == Colours::Automatic ? isSigned && extent.low < 0 && extent.high > 0
                                                               : m_look.colours == Colours::Diverging;
    const double middle = diverges ? 0 : static_cast<double>((range.low + range.high) / 2);
    const std::vector<std::optional<double>> values = m_heatmap.values(m_look.shown, middle);
    if (m_look.shown != Heatmap::Shown::Extremes || m_look.clippedShare > 0)
        range = clippedRange(values, m_look.clippedShare).value_or(range);
    const Number reach = std::max(-range.low, range.high);
    range = m_look.range.value_or(diverges ? Interval{-reach, reach} : range);

    // QCustomPlot gives a lone cell no size, so it is drawn as two halves.
    const auto cellsAlong = [](std::int64_t count) { return static_cast<int>(std::max<std::int64_t>(count, 2)); };
    const auto centresAlong = [this](std::size_t side, std::int64_t count) {
        return count > 1 ? QCPRange(centreOf(side, 0), centreOf(side, count - 1))
                         : QCPRange(centreOf(side, 0) - 0.25, centreOf(side, 0) + 0.25);
    };
    // QCustomPlot overflows on a value that is very far outside its range.
    const double lowest = std::clamp(static_cast<double>(range.low), -1e240, 1e240);
    const double highest = std::clamp(static_cast<double>(range.high), lowest, 1e240);
    QCPColorMapData& grid = *m_map->data();
    grid.setSize(cellsAlong(m_heatmap.columns), cellsAlong(m_heatmap.rows));
    grid.setRange(centresAlong(1, m_heatmap.columns), centresAlong(0, m_heatmap.rows));
    for (int row = 0; row < grid.valueSize(); ++row) {
        for (int column = 0; column < grid.keySize(); ++column) {
            const std::optional<double>& value =
                values[std::min<std::int64_t>(row, m_heatmap.rows - 1) * m_heatmap.columns +
                       std::min<std::int64_t>(column, m_heatmap.columns - 1)];
            grid.setCell(column, row, std::clamp(value.value_or(middle), lowest, highest));
        }
    }
    m_map->setGradient(gradientOf(diverges));
    setAxisRange(m_scale->axis(), static_cast<double>(range.low), static_cast<double>(range.high));
}

void HeatmapPlot::displayLine(Interval range)
{
    for (std::int64_t i = 0; i < m_heatmap.rows; ++i) {
        const Heatmap::Cell& cell = m_heatmap.cells[i];
        m_lows->addData(centreOf(0, i), cell.min <= cell.max ? cell.min : qQNaN());
        m_highs->addData(centreOf(0, i), cell.min <= cell.max ? cell.max : qQNaN());
    }
    m_highs->setScatterStyle(m_heatmap.rows * 6 < width() ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                                          : QCPScatterStyle());
    const Number margin = (range.high - range.low) / 20;
    setAxisRange(yAxis, static_cast<double>(range.low - margin), static_cast<double>(range.high + margin));
}

void HeatmapPlot::applyColours()
{
    Plot::applyColours();
    styleAxis(m_scale->axis());
    for (QCPAxis* axis : {xAxis, yAxis})
        axis->grid()->setVisible(isVector());
    m_lows->setPen(seriesColour(palette()));
    m_highs->setPen(seriesColour(palette()));
    m_lows->setBrush(seriesColour(palette()));
    for (QCPGraph* marks : m_marks)
        marks->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDiamond, QColor(Qt::black), QColor(0xffd21e), 10));
    QLinearGradient stripes(0, 0, 3, 3); // From black to white, which shows on a cell of any colour.
    stripes.setSpread(QGradient::ReflectSpread);
    m_focus->setPen(isVector() ? QPen(toneColour(palette(), Tone::Plain)) : QPen(stripes, 3));
}

std::string HeatmapPlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow(
        {"first row", "first column", "min", "max", "has NaN or infinity", "mean", "mean magnitude", "share of zeros"});
    const auto firstOf = [this](std::size_t side, std::int64_t cell) {
        return static_cast<Number>(m_cursor.labelAlong(side, m_heatmap.firstItem(side, cell)));
    };
    for (std::int64_t i = 0; i < std::ssize(m_heatmap.cells); ++i) {
        const Heatmap::Cell& cell = m_heatmap.cells[i];
        text.appendRow({}, {firstOf(0, i / m_heatmap.columns), firstOf(1, i % m_heatmap.columns),
                            cell.min <= cell.max ? cell.min : qQNaN(), cell.min <= cell.max ? cell.max : qQNaN(),
                            cell.hasNonFinite ? 1.0 : 0.0, cell.sum / cell.count, cell.sumOfMagnitudes / cell.count,
                            cell.zeros / cell.count});
    }
    return text.take().toString();
}

void HeatmapPlot::readCell(std::int64_t row, std::int64_t column)
{
    m_cellJob.start(
        [plane = m_cursor.plane(), row, column](Job::Context& job) {
            return itemText(plane->read(0, {{row, 1}, {column, 1}}, job.progress).values, 0);
        },
        [this, index = m_cursor.indexOf(row, column)](const QString& value) {
            const QString name = index.empty() ? QString() : m_cursor.nameOfRow(index.front());
            Q_EMIT readOut(qs(shapeText(index)) + " = " + value + (name.isEmpty() ? "" : "    " + name));
        });
}

void HeatmapPlot::mouseMoveEvent(QMouseEvent* event)
{
    Plot::mouseMoveEvent(event);
    if (m_shape[0] == 0 || !axisRect()->rect().contains(event->pos()))
        return;
    const auto along = [&](std::size_t side) {
        const double pixel = axisOf(side) == xAxis ? event->position().x() : event->position().y();
        return std::clamp<std::int64_t>(std::llround(axisOf(side)->pixelToCoord(pixel)), 0, m_shape[side] - 1);
    };
    readCell(along(0), along(1));
}

void HeatmapPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    showAll();
}

void HeatmapPlot::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        for (std::size_t side = 0; side < (isVector() ? 1 : 2); ++side)
            axisOf(side)->scaleRange(key == Qt::Key_Minus ? 2 : 0.5);
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        QCPAxis* axis = key == Qt::Key_Left || key == Qt::Key_Right ? xAxis : axisOf(0);
        axis->moveRange(axis->range().size() / (key <= Qt::Key_Up ? -4 : 4));
    } else {
        return Plot::keyPressEvent(event);
    }
    replot(rpQueuedReplot);
}

void HeatmapPlot::showEvent(QShowEvent* /*event*/)
{
    load();
}

void HeatmapPlot::resizeEvent(QResizeEvent* event)
{
    Plot::resizeEvent(event);
    m_loadTimer.start(60);
}

} // namespace tensorscope
