#include "views/plots/bar_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

namespace tensorscope {

BarPlot::BarPlot(const QString& name, Activity& activity) : Plot(name, activity)
{
    yAxis->setRangeReversed(true);
    yAxis->grid()->setVisible(false);
}

void BarPlot::setBars(const ListContent& list, int namingColumns, int column)
{
    constexpr std::size_t mostKept = 100;
    m_bars.clear();
    m_rows = list.items.size();
    m_title = column < std::ssize(list.headings) ? list.headings[column].title : QString();
    for (const std::size_t item : std::span(list.items).first(std::min(mostKept, m_rows))) {
        QStringList names;
        for (int i = 0; i < namingColumns; ++i)
            names << list.cell(item, i).text;
        m_bars.push_back({item, names.join(", "), list.cell(item, column)});
    }
    setMessage(m_bars.empty() ? " " : QString());
    rebuild();
}

void BarPlot::rebuild()
{
    clearPlottables();
    clearItems();
    const int fitting = std::max(1, (height() - 50) / (fontMetrics().height() + 2));
    const int count = std::min(fitting, static_cast<int>(m_bars.size()));
    auto* bars = new QCPBars(yAxis, xAxis);
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    double low = 0;
    double high = 0;
    for (int i = 0; i < count; ++i) {
        names->addTick(i, fontMetrics().elidedText(m_bars[i].name, Qt::ElideMiddle, width() / 3));
        if (const std::optional<Number>& number = m_bars[i].cell.number; number && number->isFinite()) {
            const auto value = static_cast<double>(*number);
            bars->addData(i, value);
            low = std::min(low, value);
            high = std::max(high, value);
            auto* label = new QCPItemText(this);
            label->position->setCoords(std::max(value, 0.0), i);
            label->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
            label->setText(' ' + m_bars[i].cell.text);
        }
    }
    yAxis->setTicker(names);
    yAxis->setRange(-0.7, std::max(count, fitting / 2) - 0.3); // A few bars are not drawn as slabs.
    setAxisRange(xAxis, low, high + (high - low) * 0.25);
    xAxis->setTickLabels(false);
    xAxis->setLabel(std::cmp_less(count, m_rows)
                        ? tr("%1: the first %2 of %3").arg(m_title).arg(count).arg(qs(grouped(m_rows)))
                        : m_title);
    redraw();
}

void BarPlot::applyColours()
{
    Plot::applyColours();
    if (plottableCount() > 0) {
        plottable()->setBrush(withAlpha(seriesColour(palette()), 190));
        plottable()->setPen(seriesColour(palette()));
    }
    for (int i = 0; i < itemCount(); ++i) {
        static_cast<QCPItemText*>(item(i))->setColor(toneColour(palette(), Tone::Plain));
        static_cast<QCPItemText*>(item(i))->setFont(yAxis->tickLabelFont());
    }
}

std::string BarPlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow(std::vector<std::string>{"name", m_title.toStdString()});
    for (const Bar& bar : m_bars)
        text.appendRow({bar.name.toStdString()}, {bar.cell.number.value_or(qQNaN())});
    return text.take().toString();
}

QPoint BarPlot::centreOf(int bar) const
{
    return {axisRect()->center().x(), qRound(yAxis->coordToPixel(bar))};
}

void BarPlot::mousePressEvent(QMouseEvent* event)
{
    event->accept();
}

void BarPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const int bar = qRound(yAxis->pixelToCoord(event->position().y()));
    if (event->button() == Qt::LeftButton && message().isEmpty() && bar >= 0 && bar < std::ssize(m_bars) &&
        bar < yAxis->range().upper)
        Q_EMIT picked(m_bars[bar].item);
}

void BarPlot::resizeEvent(QResizeEvent* event)
{
    rebuild();
    Plot::resizeEvent(event);
}

} // namespace tensorscope
