#include "views/plots/layer_map_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include "views/plots/colour_maps.h"

namespace tensorscope {
namespace {

/// For an axis that counts in powers of ten.
class PowerTicker final : public QCPAxisTicker {
public:
    explicit PowerTicker(QString prefix) : m_prefix(std::move(prefix)) {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return m_prefix + QString::number(std::pow(10, tick), 'g', 3);
    }

private:
    QString m_prefix;
};

void frameCell(QCPItemRect* frame, LayerMap::Place place)
{
    const auto save = static_cast<double>(place.save);
    const auto layer = static_cast<double>(place.layer);
    frame->topLeft->setCoords(save - 0.5, layer - 0.5);
    frame->bottomRight->setCoords(save + 0.5, layer + 0.5);
    frame->setVisible(true);
}

/// What a cell is coloured by. Growth and change go by their logarithms.
double shadeOf(const LayerMap& map, const LayerMap::Cell& cell)
{
    if (std::isnan(cell.value) || map.figure == LayerFigure::Zeros)
        return cell.value;
    return std::clamp(std::log10(map.showsGrowth() ? cell.growth : cell.value), -9.0, 9.0);
}

/// It ends at the save that went wrong, since what blows up afterwards would wash that out.
QCPRange shadeRangeOf(const LayerMap& map)
{
    QCPRange range(qQNaN(), qQNaN());
    for (std::size_t layer = 0; layer < map.layers.size(); ++layer) {
        for (std::size_t save = 0; save < (map.first ? map.first->save + 1 : map.saves); ++save) {
            const LayerMap::Cell& cell = map.at({layer, save});
            if (cell.tensor && std::isfinite(cell.value) && (cell.value > 0 || map.figure != LayerFigure::Change))
                range.expand(shadeOf(map, cell));
        }
    }
    if (std::isnan(range.lower))
        return {map.figure == LayerFigure::Zeros ? 0.0 : -1.0, 1};
    const double reach = std::max({-range.lower, range.upper, 0.02});
    return map.showsGrowth() ? QCPRange(-reach, reach)
                             : QCPRange(range.lower, std::max(range.upper, range.lower + 0.01));
}

} // namespace

LayerMapPlot::LayerMapPlot(Activity& activity)
    : Plot(tr("Layers by save"), activity), m_cells(new QCPColorMap(xAxis, yAxis)), m_scale(addColourScale(*this)),
      m_first(new QCPItemRect(this)), m_pointer(new QCPItemRect(this))
{
    m_cells->setColorScale(m_scale);
    m_cells->setInterpolate(false);
    m_pointer->setLayer("overlay");
    m_pointer->setVisible(false);
    yAxis->setRangeReversed(true);
    for (QCPAxis* axis : {xAxis, yAxis})
        axis->grid()->setVisible(false);
    setCursor(Qt::PointingHandCursor);
}

void LayerMapPlot::setMap(std::shared_ptr<const Run> run, LayerMap map)
{
    m_run = std::move(run);
    m_map = std::move(map);
    m_pointed = m_map.first.value_or(LayerMap::Place());
    m_pointer->setVisible(false);
    m_first->setVisible(false);
    if (m_map.cells.empty())
        return setMessage(tr("There are no weights to follow."));
    if (m_map.first)
        frameCell(m_first, *m_map.first);
    fillCells();
    labelAxes();
    setMessage({});
    redraw();
}

void LayerMapPlot::fillCells()
{
    // QCustomPlot gives a lone cell no size, so each is drawn as four.
    const auto saves = static_cast<int>(m_map.saves);
    const auto layers = static_cast<int>(m_map.layers.size());
    const QCPRange shades = shadeRangeOf(m_map);
    QCPColorMapData& grid = *m_cells->data();
    grid.setSize(2 * saves, 2 * layers);
    grid.setRange({-0.25, saves - 0.75}, {-0.25, layers - 0.75});
    for (int y = 0; y < 2 * layers; ++y) {
        for (int x = 0; x < 2 * saves; ++x) {
            const LayerMap::Cell& cell = m_map.at({static_cast<std::size_t>(y / 2), static_cast<std::size_t>(x / 2)});
            grid.setCell(x, y, cell.tensor ? shadeOf(m_map, cell) : 0);
            grid.setAlpha(x, y, cell.tensor ? 255 : 0);
        }
    }
    xAxis->setRange(-0.5, saves - 0.5);
    yAxis->setRange(-0.5, layers - 0.5);
    m_cells->setGradient(gradientOf(m_map.showsGrowth()));
    m_cells->setDataRange(shades);
    if (m_map.figure == LayerFigure::Zeros)
        useLogScale(m_scale->axis(), false);
    else
        m_scale->axis()->setTicker(QSharedPointer<PowerTicker>::create(m_map.showsGrowth() ? "×" : ""));
    const QString title = qs(layerFigureTitle(m_map.figure));
    m_scale->setLabel(m_map.showsGrowth() ? tr("%1, against the first save").arg(title) : title);
}

void LayerMapPlot::labelAxes()
{
    const auto tickEach = [](QCPAxis* axis, std::size_t count, int room, std::size_t anchor, const auto& labelOf) {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        const std::size_t every = (count - 1) / static_cast<std::size_t>(std::max(room, 1)) + 1;
        for (std::size_t i = anchor % every; i < count; i += every)
            ticker->addTick(static_cast<double>(i), labelOf(i));
        axis->setTicker(ticker);
    };
    const LayerMap::Place anchor = m_map.first.value_or(LayerMap::Place());
    tickEach(yAxis, m_map.layers.size(), (height() - 50) / fontMetrics().height(), anchor.layer,
             [this](std::size_t layer) {
                 return fontMetrics().elidedText(shown(m_map.layers[layer]), Qt::ElideLeft, width() / 4);
             });
    tickEach(xAxis, m_map.saves, width() / 100, anchor.save, [this](std::size_t save) {
        const std::optional<std::int64_t> step = m_run->saves[save].step;
        return step ? qs(rounded(*step)) : QString("?");
    });
    const auto isBroken = [](const LayerMap::Cell& cell) { return std::isnan(cell.value); };
    const QString name = qs(m_run->axisName());
    xAxis->setLabel(std::ranges::any_of(m_map.cells, isBroken) ? tr("%1. Magenta is NaN or infinity.").arg(name)
                                                               : name);
}

std::string LayerMapPlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({"layer", "save", "tensor", std::string(layerFigureTitle(m_map.figure))});
    for (std::size_t layer = 0; layer < m_map.layers.size(); ++layer) {
        for (std::size_t save = 0; save < m_map.saves; ++save) {
            const Save& own = m_run->saves[save];
            if (const LayerMap::Cell& cell = m_map.at({layer, save}); cell.tensor)
                text.appendRow({m_map.layers[layer], own.name, own.tensors->tensor(*cell.tensor).label()},
                               {cell.value});
        }
    }
    return text.take().toString();
}

void LayerMapPlot::applyColours()
{
    Plot::applyColours();
    styleAxis(m_scale->axis());
    m_first->setPen(QPen(QColor(0xffd21e), 3));
    m_pointer->setPen(QPen(QColor(0x808080), 2));
}

std::optional<LayerMap::Place> LayerMapPlot::placeAt(QPointF position) const
{
    const double save = std::round(xAxis->pixelToCoord(position.x()));
    const double layer = std::round(yAxis->pixelToCoord(position.y()));
    if (m_map.cells.empty() || !xAxis->range().contains(save) || !yAxis->range().contains(layer))
        return std::nullopt;
    return LayerMap::Place{static_cast<std::size_t>(layer), static_cast<std::size_t>(save)};
}

void LayerMapPlot::pointAt(LayerMap::Place place)
{
    m_pointed = place;
    frameCell(m_pointer, place);
    m_pointer->layer()->replot();
    const Save& save = m_run->saves[place.save];
    const LayerMap::Cell& cell = m_map.at(place);
    if (!cell.tensor) {
        Q_EMIT readOut(tr("%1 at %2: not known").arg(shown(m_map.layers[place.layer]), shown(m_run->placeOf(save))));
        return;
    }
    const bool hasGrowth = m_map.showsGrowth() && std::isfinite(cell.value);
    Q_EMIT readOut(tr("%1 at %2: %3%4")
                       .arg(shown(save.tensors->tensor(*cell.tensor).label()), shown(m_run->placeOf(save)),
                            qs(rounded(cell.value)), hasGrowth ? " (×" + qs(rounded(cell.growth)) + ")" : QString()));
}

void LayerMapPlot::choosePointed()
{
    if (const std::optional<TensorId> tensor = m_map.at(m_pointed).tensor)
        Q_EMIT cellChosen(m_pointed.save, *tensor);
}

void LayerMapPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (const std::optional<LayerMap::Place> place = placeAt(event->position()))
        pointAt(*place);
}

void LayerMapPlot::mousePressEvent(QMouseEvent* event)
{
    if (const std::optional<LayerMap::Place> place = placeAt(event->position());
        place && event->button() == Qt::LeftButton) {
        pointAt(*place);
        choosePointed();
    }
}

void LayerMapPlot::keyPressEvent(QKeyEvent* event)
{
    if (m_map.cells.empty())
        return Plot::keyPressEvent(event);
    LayerMap::Place place = m_pointed;
    switch (event->key()) {
    case Qt::Key_Left: place.save -= place.save > 0 ? 1 : 0; break;
    case Qt::Key_Up: place.layer -= place.layer > 0 ? 1 : 0; break;
    case Qt::Key_Right: place.save = std::min(place.save + 1, m_map.saves - 1); break;
    case Qt::Key_Down: place.layer = std::min(place.layer + 1, m_map.layers.size() - 1); break;
    case Qt::Key_Enter:
    case Qt::Key_Return: return choosePointed();
    default: return Plot::keyPressEvent(event);
    }
    pointAt(place);
}

void LayerMapPlot::resizeEvent(QResizeEvent* event)
{
    if (!m_map.cells.empty())
        labelAxes();
    Plot::resizeEvent(event);
}

} // namespace tensorscope
