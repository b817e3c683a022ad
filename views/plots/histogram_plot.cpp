#include "views/plots/histogram_plot.h"

#include "model/analysis/summary/summary_json.h"
#include "model/export/delimited_text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

#include "model/data/timestamps.h"
#include <numeric>

namespace tensorscope {
namespace {

std::uint64_t countIn(const Histogram& histogram, int bin)
{
    return bin < 0 ? histogram.below : bin < std::ssize(histogram.counts) ? histogram.counts[bin] : histogram.above;
}

std::uint64_t totalOf(const Histogram& histogram)
{
    return std::reduce(histogram.counts.begin(), histogram.counts.end(), histogram.below + histogram.above);
}

bool hasUnitBins(const Histogram& histogram)
{
    return histogram.ofIntegers && histogram.edge(1) - histogram.edge(0) == 1;
}

/// Positions are bins, so that a range too narrow or too wide for doubles draws like any other. This labels them.
class EdgeTicker final : public QCPAxisTicker {
public:
    EdgeTicker(Histogram histogram, bool areDates) : m_histogram(std::move(histogram)), m_areDates(areDates) {}

    void generate(const QCPRange& /*range*/, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/,
                  QVector<double>& ticks, QVector<double>* /*subTicks*/, QVector<QString>* labels) override
    {
        const auto [low, high] = m_histogram.range;
        const double rough =
            std::max(static_cast<double>((high - low) / tickCount()), m_histogram.ofIntegers ? 1.0 : 0.0);
        const double power = std::pow(10.0, std::floor(std::log10(rough)));
        const double roundStep = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
        // Whole steps stay exact among integers that no double holds.
        const Number step = roundStep >= 1 ? Number(roundStep).round() : Number(roundStep);
        const Number first = step.isInteger() ? low.ceil() + (-low.ceil()) % step : (low / step).ceil() * step;
        const auto reach = static_cast<double>(std::max(low.abs(), high.abs()));
        const int digits = std::clamp(static_cast<int>(std::log10(reach / roundStep)) + 2, 4, 17);
        const bool areBinsUnits = hasUnitBins(m_histogram);
        ticks.clear();
        labels->clear();
        for (int i = 0; i < 50 && first + step * i <= high - (areBinsUnits ? 1 : 0); ++i) {
            const Number exact = first + step * i;
            const Number value = exact.abs() < roundStep / 1e6 ? 0 : exact;
            ticks << static_cast<double>((value - low) / (high - low) * m_histogram.counts.size()) -
                         (areBinsUnits ? 0 : 0.5);
            const bool isWhole = value.isInteger() && (reach < 1e12 || reach / roundStep > 1e9);
            if (m_areDates)
                *labels << qs(timestampTick(value, low, high));
            else
                *labels << qs(isWhole ? rounded(value) : fmt::format("{:.{}g}", static_cast<double>(value), digits));
        }
    }

private:
    Histogram m_histogram;
    bool m_areDates;
};

} // namespace

HistogramPlot::HistogramPlot(Activity& activity) : Plot(tr("Histogram"), activity), m_mark(new QCPItemRect(this))
{
    m_mark->setLayer("overlay");
    m_mark->setPen(Qt::NoPen);
    m_mark->setVisible(false);
    m_mark->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
    m_mark->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
    xAxis->grid()->setVisible(false);
    legend->setWrap(3); // The dock is low.
}

void HistogramPlot::setSeries(std::vector<Series> series, QStringList categories)
{
    m_series = std::move(series);
    m_categories = std::move(categories);
    std::erase_if(m_series, [](const Series& each) { return each.histogram.counts.empty(); });
    setMessage({});
    rebuild();
}

void HistogramPlot::setLogScale(bool isLog)
{
    m_isLog = isLog;
    rebuild();
}

void HistogramPlot::setShares(bool areShares)
{
    m_areShares = areShares;
    rebuild();
}

int HistogramPlot::firstBin() const
{
    return std::ranges::any_of(m_series, [](const Series& each) { return each.histogram.below > 0; }) ? -1 : 0;
}

int HistogramPlot::lastBin() const
{
    const bool hasAbove = std::ranges::any_of(m_series, [](const Series& each) { return each.histogram.above > 0; });
    return static_cast<int>(m_series.front().histogram.counts.size()) - (hasAbove ? 0 : 1);
}

/// The bars for what lies outside stand a little apart.
double HistogramPlot::keyOf(int bin) const
{
    const auto bins = static_cast<int>(m_series.front().histogram.counts.size());
    const double gap = m_categories.isEmpty() ? std::max(0.5, bins / 24.0) : 0;
    return bin < 0 ? bin - gap : bin >= bins ? bin + gap : bin;
}

int HistogramPlot::binAt(QPointF position) const
{
    return std::clamp(qRound(std::clamp(xAxis->pixelToCoord(position.x()), -1e6, 1e6)), firstBin(), lastBin());
}

QPoint HistogramPlot::centreOf(int bin) const
{
    return {qRound(xAxis->coordToPixel(keyOf(bin))), axisRect()->center().y()};
}

void HistogramPlot::rebuild()
{
    clearPlottables();
    while (itemCount() > 1)
        removeItem(1);
    m_mark->setVisible(false);
    legend->setVisible(m_series.size() > 1);
    useLogScale(yAxis, m_isLog);
    if (m_series.empty())
        return redraw();
    double least = 1;
    for (const Series& series : m_series)
        least = std::min(least, unitOf(series));
    double tallest = 0;
    for (std::size_t i = 0; i < m_series.size(); ++i)
        tallest = std::max(tallest, addSeries(i, m_isLog ? least / 2 : 0));
    const double spare =
        std::max(0.0, 4 - (keyOf(lastBin()) - keyOf(firstBin()))) / 2; // A few bars are not drawn as slabs.
    xAxis->setRange(keyOf(firstBin()) - 1 - spare, keyOf(lastBin()) + 1 + spare);
    setAxisRange(yAxis, m_isLog ? least / 2 : 0, std::max(tallest, least) * (m_isLog ? 1.6 : 1.08));
    yAxis->setLabel(m_series.size() > 1 && m_areShares ? tr("% of values") : QString());
    labelAxis();
    redraw();
}

double HistogramPlot::unitOf(const Series& series) const
{
    return m_series.size() > 1 && m_areShares
               ? 100.0 / static_cast<double>(std::max<std::uint64_t>(totalOf(series.histogram), 1))
               : 1;
}

/// Bars of single values stand side by side. Two histograms lie over each other, and more are lines.
double HistogramPlot::addSeries(std::size_t index, double floor)
{
    const Series& series = m_series[index];
    const bool areValues = !m_categories.isEmpty() || hasUnitBins(m_series.front().histogram);
    const auto count = static_cast<double>(m_series.size());
    const bool standsAside = areValues || m_series.size() > 2;
    const double width = standsAside ? 0.8 / count : 1;
    const double shift = standsAside ? (static_cast<double>(index) - (count - 1) / 2) * width : 0;
    const auto addBars = [&] {
        auto* bars = new QCPBars(xAxis, yAxis);
        bars->setWidth(width);
        bars->setBaseValue(floor);
        bars->setAntialiased(false);
        bars->setAntialiasedFill(false);
        return bars;
    };
    QCPGraph* line = standsAside && !areValues ? addGraph() : nullptr;
    QCPBars* inside = line ? nullptr : addBars();
    plottable()->setName(series.name);
    QCPBars* outside = addBars();
    outside->removeFromLegend();
    double tallest = 0;
    for (int bin = firstBin(); bin <= lastBin(); ++bin) {
        const double height = static_cast<double>(countIn(series.histogram, bin)) * unitOf(series);
        const bool isInside = bin >= 0 && bin < std::ssize(series.histogram.counts);
        tallest = std::max(tallest, height);
        if (line && isInside)
            line->addData(keyOf(bin), std::max(height, floor));
        else if (height > 0)
            (isInside ? inside : outside)->addData(keyOf(bin) + shift, height - floor);
    }
    return tallest;
}

void HistogramPlot::labelAxis()
{
    if (m_series.empty())
        return;
    if (m_categories.isEmpty()) {
        xAxis->setTicker(QSharedPointer<EdgeTicker>::create(m_series.front().histogram, m_areDates));
        xAxis->ticker()->setTickCount(std::max(2, width() / (m_areDates ? 120 : 75)));
        xAxis->setTickLabelRotation(0);
    } else {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        const int room = static_cast<int>((width() - 60) / xAxis->range().size());
        for (int bin = 0; bin <= lastBin(); ++bin)
            ticker->addTick(bin, fontMetrics().elidedText(m_categories.value(bin, tr("others")), Qt::ElideMiddle,
                                                          room < 56 ? 84 : room));
        xAxis->setTicker(ticker);
        xAxis->setTickLabelRotation(room < 34 ? -50 : room < 56 ? -30 : 0);
    }
    for (const int bin : {-1, static_cast<int>(m_series.front().histogram.counts.size())}) {
        if (const std::uint64_t count = countIn(m_series.front().histogram, bin);
            count > 0 && m_series.size() == 1 && m_categories.isEmpty()) {
            auto* note = new QCPItemText(this);
            note->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
            note->position->setCoords(keyOf(bin) + (bin < 0 ? -0.5 : 0.5), 0);
            note->setPositionAlignment(Qt::AlignTop | (bin < 0 ? Qt::AlignLeft : Qt::AlignRight));
            note->setText((bin < 0 ? tr("%1 below") : tr("%1 above")).arg(qs(grouped(count))));
        }
    }
}

void HistogramPlot::applyColours()
{
    Plot::applyColours();
    const QColor warning = toneColour(palette(), Tone::Warning);
    for (int i = 0; i < plottableCount(); ++i) {
        const QColor colour =
            m_series.size() == 1 && i == 1 && m_categories.isEmpty() ? warning : seriesColour(palette(), i / 2);
        if (qobject_cast<QCPBars*>(plottable(i)))
            plottable(i)->setBrush(withAlpha(colour, m_series.size() > 1 || i % 2 == 1 ? 110 : 190));
        plottable(i)->setPen(colour); // The outline keeps a bar of one value in a billion in sight.
    }
    for (int i = 1; i < itemCount(); ++i) {
        static_cast<QCPItemText*>(item(i))->setColor(warning);
        static_cast<QCPItemText*>(item(i))->setFont(xAxis->tickLabelFont());
    }
    m_mark->setBrush(withAlpha(toneColour(palette(), Tone::Muted), 50));
}

QString HistogramPlot::describe(int bin) const
{
    const Histogram& first = m_series.front().histogram;
    const auto bins = static_cast<int>(first.counts.size());
    const auto edge = [&](int index) {
        if (m_areDates)
            return qs(timestampText(first.edge(index)));
        return qs(first.ofIntegers ? edgeText(first, index)
                                   : fmt::format("{:.7g}", static_cast<double>(first.edge(index))));
    };
    QString place;
    if (!m_categories.isEmpty())
        place = m_categories.value(bin, tr("others"));
    else if (bin < 0 || bin >= bins)
        place = bin < 0 ? tr("below %1").arg(edge(0)) : tr("above %1").arg(edge(bins));
    else
        place = hasUnitBins(first) ? edge(bin) : tr("%1 to %2").arg(edge(bin), edge(bin + 1));
    QStringList counts;
    for (const Series& each : m_series)
        counts << qs(fmt::format("{} ({})", grouped(countIn(each.histogram, bin)),
                                 percentage(countIn(each.histogram, bin), totalOf(each.histogram))));
    return place + ": " + counts.join(tr(" against "));
}

std::string HistogramPlot::numbers() const
{
    const Number infinity = HUGE_VAL;
    DelimitedText text({.format = ExportFormat::Csv});
    text.appendRow(m_categories.isEmpty() ? std::vector<std::string>{"series", "from", "to", "count"}
                                          : std::vector<std::string>{"series", "value", "count"});
    for (const auto& [name, histogram] : m_series) {
        for (int bin = firstBin(); bin <= lastBin(); ++bin) {
            const auto count = static_cast<Number>(countIn(histogram, bin));
            if (m_categories.isEmpty())
                text.appendRow({name.toStdString()},
                               {bin < 0 ? -infinity : histogram.edge(bin),
                                bin < std::ssize(histogram.counts) ? histogram.edge(bin + 1) : infinity, count});
            else
                text.appendRow({name.toStdString(), m_categories.value(bin, tr("others")).toStdString()}, {count});
        }
    }
    return text.take().toString();
}

void HistogramPlot::markBins(int first, int last)
{
    m_mark->topLeft->setCoords(keyOf(std::min(first, last)) - 0.5, 0);
    m_mark->bottomRight->setCoords(keyOf(std::max(first, last)) + 0.5, 1);
    m_mark->setVisible(true);
    m_mark->layer()->replot();
}

void HistogramPlot::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && !m_series.empty() && message().isEmpty())
        m_dragStart = binAt(event->position());
}

void HistogramPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_series.empty() || !message().isEmpty())
        return;
    const int bin = binAt(event->position());
    markBins(m_dragStart.value_or(bin), bin);
    Q_EMIT readOut(describe(bin));
}

void HistogramPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<int> start = std::exchange(m_dragStart, std::nullopt);
    if (start && !m_series.empty())
        Q_EMIT binsPicked(std::min(*start, binAt(event->position())), std::max(*start, binAt(event->position())));
}

void HistogramPlot::leaveEvent(QEvent* event)
{
    m_mark->setVisible(false);
    m_mark->layer()->replot();
    Plot::leaveEvent(event);
}

void HistogramPlot::zoom(double factor, double around)
{
    if (m_series.empty() || !m_categories.isEmpty())
        return;
    const Histogram& histogram = m_series.front().histogram;
    Q_EMIT zoomRequested(factor, std::clamp((around + 0.5) / static_cast<double>(histogram.counts.size()), 0.0, 1.0));
}

void HistogramPlot::wheelEvent(QWheelEvent* event)
{
    zoom(std::pow(0.7, event->angleDelta().y() / 120.0), xAxis->pixelToCoord(event->position().x()));
}

void HistogramPlot::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        zoom(event->key() == Qt::Key_Minus ? 2 : 0.5, xAxis->range().center());
    else
        Plot::keyPressEvent(event);
}

void HistogramPlot::resizeEvent(QResizeEvent* event)
{
    rebuild();
    Plot::resizeEvent(event);
}

} // namespace tensorscope
