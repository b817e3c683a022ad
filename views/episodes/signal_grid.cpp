#include "views/episodes/signal_grid.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

namespace tensorscope {

/// Numbers in the colours of their lines. Each keeps its place, so that they can be read while they change.
class SignalGrid::StepValues final : public QWidget {
public:
    StepValues() { setFixedHeight(fontMetrics().height()); }

    void setValues(Values values)
    {
        m_texts.clear();
        for (std::size_t i = 0; i < values.size; ++i) {
            const Number value = numberAt(values, i);
            m_texts << (value.isInteger() ? qs(wholeText(value)) : QString::number(static_cast<double>(value), 'g', 3));
        }
        setAccessibleDescription(m_texts.join(' '));
        update();
    }

private:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        const int usualWidth = fontMetrics().horizontalAdvance("-0.00000 ");
        const int each = std::min(usualWidth, width() / std::max(1, static_cast<int>(m_texts.size())));
        int left = 6;
        for (int i = 0; i < m_texts.size() && left < width(); ++i) {
            painter.setPen(seriesColour(palette(), i));
            painter.drawText(QRect(left, 0, width(), height()), Qt::AlignVCenter, m_texts[i]);
            left += std::max(each, fontMetrics().horizontalAdvance(m_texts[i] + "  "));
        }
    }

    QStringList m_texts;
};

SignalGrid::SignalGrid(Activity& activity) : m_activity(activity)
{
    setAccessibleName(tr("Lines"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(new QWidget);
    widget()->setBackgroundRole(QPalette::Base);
    widget()->setLayout(m_grid);
    m_grid->setContentsMargins(0, 4, 0, 0);
}

void SignalGrid::addTile()
{
    Tile tile{.title = (new Label)->bold(), .values = new StepValues, .plot = new LinePlot({}, m_activity)};
    tile.title->setContentsMargins(6, 0, 0, 0);
    tile.title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    tile.plot->hideLegend();
    tile.plot->setInteractions({});
    tile.plot->setFocusPolicy(Qt::NoFocus);
    tile.whole = stacked({tile.title, tile.values, Stretched{tile.plot}});
    const auto pick = [this, plot = tile.plot](const QMouseEvent* event) {
        if (event->buttons().testFlag(Qt::LeftButton))
            Q_EMIT stepPicked(qRound(plot->xAxis->pixelToCoord(event->position().x())));
    };
    connect(tile.plot, &QCustomPlot::mousePress, this, pick);
    connect(tile.plot, &QCustomPlot::mouseMove, this, pick);
    connect(tile.plot, &Plot::readOut, tile.plot,
            [plot = tile.plot](const QString& text) { plot->setToolTip(plainTip(text)); });
    const auto position = static_cast<int>(m_tiles.size());
    m_grid->addWidget(tile.whole, position / 2, position % 2);
    m_tiles.push_back(tile);
}

void SignalGrid::setEpisode(std::shared_ptr<const Episode> episode)
{
    m_episode = std::move(episode);
    const std::size_t count = m_episode ? std::min(m_episode->signalsByWidth.size(), mostPlots) : 0;
    while (m_tiles.size() < count)
        addTile();
    for (std::size_t i = 0; i < m_tiles.size(); ++i) {
        const Tile& tile = m_tiles[i];
        tile.whole->setVisible(i < count);
        if (i >= count)
            continue;
        const Episode::Signal& signal = m_episode->signalsByWidth[i];
        const QString name = shown(signal.list.name, 200);
        tile.title->setText(name);
        tile.values->setAccessibleName(tr("Values of %1").arg(name));
        tile.plot->setAccessibleName(tr("Lines of %1").arg(name));

        tile.plot->setCurves(signal.curves, {}, {.steps = Interval{0, m_episode->steps - 1}});
    }
    arrangePlots();
    setHidden(count == 0);
}

void SignalGrid::setLanes(bool hasLanes)
{
    m_hasLanes = hasLanes;
    arrangePlots();
    setStep(m_step);
}

void SignalGrid::arrangePlots()
{
    for (const Tile& tile : m_tiles) {
        const auto dimensions = static_cast<int>(tile.plot->curves().size());
        tile.plot->setLanes(m_hasLanes && dimensions > 1);
        tile.plot->setMinimumHeight(dimensions == 1 ? 100 : std::max(130, m_hasLanes ? 34 + 20 * dimensions : 0));
    }
}

void SignalGrid::setStep(std::size_t step)
{
    m_step = step;
    for (std::size_t i = 0; m_episode && i < std::min(m_episode->signalsByWidth.size(), m_tiles.size()); ++i) {
        const Array& list = m_episode->signalsByWidth[i].list.array;
        m_tiles[i].values->setValues(step < list.rowCount() ? list.row(step).values : Values());
        m_tiles[i].plot->setPlayhead(static_cast<double>(step));
    }
}

} // namespace tensorscope
