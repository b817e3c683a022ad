#include "views/plots/plot.h"

#include "views/common/controls.h"
#include "views/common/file_dialogs.h"
#include "views/common/theme.h"

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>
#include <QPageSize>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace tensorscope {
namespace {

/// Labels with thousands separators, and no more digits than tell them apart.
template <typename Ticker>
class ReadableTicker final : public Ticker {
protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        const bool isWhole = tick == std::round(tick) && std::abs(tick) < 1e12;
        return isWhole ? qs(rounded(tick + 0))
                       : QString::number(std::abs(tick) < 1e-15 * m_span ? 0 : tick, 'g', m_digits);
    }

    double getTickStep(const QCPRange& range) override
    {
        m_span = range.size();
        m_digits = std::clamp(
            static_cast<int>(std::log10(std::max(std::abs(range.lower), std::abs(range.upper)) / m_span)) + 4, 4, 17);
        return Ticker::getTickStep(range);
    }

private:
    double m_span = 0;
    int m_digits = 4;
};

class WholeTicker final : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override { return std::ceil(QCPAxisTicker::getTickStep(range)); }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return qs(rounded(tick + 0));
    }
};

} // namespace

Plot::Plot(const QString& name, Activity& activity) : m_activity(activity)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    useLogScale(xAxis, false);
    useLogScale(yAxis, false);
    axisRect()->setMinimumMargins({6, 8, 14, 4});
}

void Plot::setMessage(const QString& text)
{
    m_message = text;
    update();
}

void Plot::tellOf(const Job& job)
{
    connect(&job, &Job::failed, this, &Plot::setMessage);
    connect(&job, &Job::stoppedByUser, this, [this] { setMessage(tr("Stopped.")); });
}

std::string Plot::rendered(std::string_view suffix)
{
    // On screen the pane says what is drawn. A picture has to say so itself.
    const QString label = xAxis->label();
    xAxis->setLabel(label.isEmpty() ? accessibleDescription() : label);
    layer("overlay")->setVisible(false); // It marks what is under the pointer.
    const auto restore = qScopeGuard([&] {
        xAxis->setLabel(label);
        layer("overlay")->setVisible(true);
    });
    QBuffer bytes;
    bytes.open(QBuffer::WriteOnly);
    const auto drawOn = [this](QPaintDevice& device) {
        QCPPainter painter(&device);
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching);
        paintOn(painter);
    };
    if (suffix == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setSize(size());
        svg.setViewBox(rect());
        svg.setResolution(logicalDpiX());
        svg.setTitle(accessibleName());
        drawOn(svg);
    } else if (suffix == ".pdf") {
        QPdfWriter pdf(&bytes);
        fitPage(pdf);
        drawOn(pdf);
    } else {
        toPixmap(width(), height(), 2).save(&bytes, "PNG");
    }
    return bytes.data().toStdString();
}

void Plot::fitPage(QPdfWriter& pdf) const
{
    pdf.setResolution(logicalDpiX());
    pdf.setPageSize(QPageSize(QSizeF(size()) / logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
}

void Plot::copy()
{
    QGuiApplication::clipboard()->setImage(QImage::fromData(QByteArray::fromStdString(rendered(".png"))));
}

void Plot::applyColours()
{
    setBackground(palette().base());
    styleAxis(xAxis);
    styleAxis(yAxis);
    legend->setBrush(withAlpha(palette().color(QPalette::Base), 140));
    legend->setBorderPen(Qt::NoPen);
    legend->setTextColor(toneColour(palette(), Tone::Plain));
    legend->setIconSize(14, 10);
    legend->setRowSpacing(-2);
}

void Plot::styleAxis(QCPAxis* axis) const
{
    const QColor muted = toneColour(palette(), Tone::Muted);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    axis->setBasePen(withAlpha(muted, 130));
    axis->setTickPen(withAlpha(muted, 130));
    axis->setTickLength(0, 3);
    axis->setSubTicks(false);
    axis->setTickLabelColor(muted);
    axis->setTickLabelFont(small);
    axis->setLabelColor(muted);
    axis->setLabelFont(small);
    axis->setLabelPadding(2);
    axis->grid()->setPen(withAlpha(muted, 35));
    axis->grid()->setZeroLinePen(withAlpha(muted, 70));
}

void Plot::setAxisRange(QCPAxis* axis, double low, double high)
{
    constexpr double largest = 1e240;
    low = std::isnan(low) ? 0 : std::clamp(low, -largest, largest);
    high = std::isnan(high) ? 1 : std::clamp(high, -largest, largest);
    const double least = std::max(std::abs(low) * 1e-13, 1e-270);
    const double padding = low == high          ? std::max(std::abs(low) / 10, low == 0 ? 1 : least)
                           : high - low < least ? least
                                                : 0;
    axis->setRange(low - padding, high + padding);
}

void Plot::useLogScale(QCPAxis* axis, bool isLog)
{
    axis->setScaleType(isLog ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (isLog)
        axis->setTicker(QSharedPointer<ReadableTicker<QCPAxisTickerLog>>::create());
    else
        axis->setTicker(QSharedPointer<ReadableTicker<QCPAxisTicker>>::create());
    axis->ticker()->setTickCount(axis->orientation() == Qt::Vertical ? 3 : 5);
}

void Plot::useWholeTicks(QCPAxis* axis)
{
    axis->setTicker(QSharedPointer<WholeTicker>::create());
    axis->ticker()->setTickCount(4);
}

void Plot::redraw()
{
    applyColours();
    replot(rpQueuedReplot);
}

void Plot::paintEvent(QPaintEvent* event)
{
    if (m_message.isEmpty())
        return QCustomPlot::paintEvent(event);
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(toneColour(palette(), Tone::Muted));
    painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, m_message);
}

void Plot::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        redraw();
}

void Plot::leaveEvent(QEvent* /*event*/)
{
    Q_EMIT readOut({});
}

void Plot::contextMenuEvent(QContextMenuEvent* event)
{
    if (!m_message.isEmpty())
        return;
    const auto save = [this](const QString& suffix, const QStringList& filters) {
        askForTarget(this, accessibleName().toLower() + suffix, filters, [this, suffix](const Path& path) {
            std::string bytes = suffix == ".csv" ? numbers() : rendered(path.extension().native());
            saveInBackground(m_activity, path, [bytes = std::move(bytes)](const Progress&) { return bytes; });
        });
    };
    QMenu* menu = popupMenu(this);
    menu->addAction(tr("Copy Picture"), this, &Plot::copy);
    menu->addAction(tr("Save Picture…"), this,
                    [save] { save(".png", {tr("PNG (*.png)"), tr("SVG (*.svg)"), tr("PDF (*.pdf)")}); });
    menu->addAction(tr("Save Numbers as CSV…"), this, [save] { save(".csv", {tr("CSV (*.csv)")}); });
    menu->popup(event->globalPos());
}

} // namespace tensorscope
