#include "views/plots/ridge_plot.h"

#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"
#include <numeric>

namespace tensorscope {

RidgePlot::RidgePlot(Activity& activity) : Plot(tr("Histograms by step"), activity)
{
    xAxis->grid()->setVisible(false);
}

void RidgePlot::setRidges(std::vector<Ridge> ridges, const QString& stepName, std::size_t series)
{
    m_ridges = std::move(ridges);
    m_series = series;
    const double ridgeHeight =
        std::max(2.2, static_cast<double>(m_ridges.size()) / 8); // In rows, so that ridges overlap.
    clearGraphs();
    clearItems();
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const std::size_t labelEvery = m_ridges.size() / 12 + 1;
    for (std::size_t i = 0; i < m_ridges.size(); ++i) {
        const auto& [step, histogram, nonFinite] = m_ridges[i];
        const double floor = -static_cast<double>(i);
        const auto tallest = static_cast<double>(std::max<std::uint64_t>(1, std::ranges::max(histogram.counts)));
        const std::uint64_t outside = histogram.below + histogram.above;
        const std::uint64_t inside =
            std::accumulate(histogram.counts.begin(), histogram.counts.end(), std::uint64_t{0});
        // One that has left the range should not fill it with the little that remains.
        const double height = ridgeHeight * static_cast<double>(inside + 1) / static_cast<double>(inside + outside + 1);
        QCPGraph* base = addGraph();
        QCPGraph* top = addGraph();
        for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
            const auto middle = static_cast<double>((histogram.edge(bin) + histogram.edge(bin + 1)) / 2);
            base->addData(middle, floor);
            top->addData(middle, floor + height * static_cast<double>(histogram.counts[bin]) / tallest);
        }
        top->setChannelFillGraph(base);
        if (i % labelEvery == 0)
            ticker->addTick(floor, qs(rounded(step)));

        const bool hasRoomForNote = i % (m_ridges.size() / 25 + 1) == 0;
        if (hasRoomForNote && (nonFinite > 0 || outside > (m_ridges.size() <= 12 ? 0 : inside / 100))) {
            auto* note = new QCPItemText(this);
            note->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
            note->position->setCoords(1, floor);
            note->setPositionAlignment(Qt::AlignRight | Qt::AlignBottom);
            if (nonFinite == Ridge::uncounted)
                note->setText(tr("not finite"));
            else
                note->setText(nonFinite > 0 ? tr("%1 not finite").arg(qs(grouped(nonFinite)))
                                            : tr("%1 outside").arg(qs(grouped(outside))));
            note->setProperty("isAlarming", nonFinite > 0);
        }
        setAxisRange(xAxis, static_cast<double>(histogram.range.low), static_cast<double>(histogram.range.high));
    }
    yAxis->setTicker(ticker);
    yAxis->setLabel(stepName);
    yAxis->setRange(0.7 - static_cast<double>(m_ridges.size()), ridgeHeight + 0.1);
    setMessage(m_ridges.empty() ? tr("There are no numbers.") : QString());
    redraw();
}

std::string RidgePlot::numbers() const
{
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow({yAxis->label().toStdString(), "from", "to", "count"});
    for (const auto& [step, histogram, nonFinite] : m_ridges) {
        for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
            text.appendRow(
                {}, {step, histogram.edge(bin), histogram.edge(bin + 1), static_cast<Number>(histogram.counts[bin])});
    }
    return text.take().toString();
}

void RidgePlot::applyColours()
{
    Plot::applyColours();
    for (int i = 0; i < graphCount(); ++i) {
        graph(i)->setPen(i % 2 == 0 ? QPen(Qt::NoPen) : QPen(seriesColour(palette(), m_series)));
        graph(i)->setBrush(i % 2 == 0 ? QBrush() : QBrush(withAlpha(seriesColour(palette(), m_series), 70)));
    }
    for (int i = 0; i < itemCount(); ++i) {
        auto* note = static_cast<QCPItemText*>(item(i));
        note->setColor(toneColour(palette(), note->property("isAlarming").toBool() ? Tone::Bad : Tone::Warning));
        note->setFont(xAxis->tickLabelFont());
    }
}

} // namespace tensorscope
