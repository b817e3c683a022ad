#include "views/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QSvgRenderer>

#include <array>

namespace tensorscope {
namespace {

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Base).lightness() < 128;
}

QPalette paletteOf(QColor window, QColor base, QColor text, QColor highlight)
{
    QPalette palette(window, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, withAlpha(text, 110));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, isDark(palette) ? base.lighter(115) : base.darker(103));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, withAlpha(text, 130));
    palette.setColor(QPalette::Highlight, highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, seriesColour(palette));
    return palette;
}

class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, Tone tone) : m_name(std::move(name)), m_tone(tone) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_tone); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QPalette palette = QApplication::palette();
        const QColor colour =
            mode == QIcon::Selected ? palette.color(QPalette::HighlightedText) : toneColour(palette, m_tone);
        const QString key = QStringLiteral("%1 %2 %3 %4").arg(m_name, colour.name()).arg(size.width()).arg(mode);
        QPixmap pixmap;
        QFile file(":/icons/" + m_name + ".svg");
        if (QPixmapCache::find(key, &pixmap) || !file.open(QFile::ReadOnly))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setOpacity(mode == QIcon::Disabled ? 0.3 : 1);
        QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

    void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override
    {
        const int side = std::min(area.width(), area.height());
        QRect square(0, 0, side, side);
        square.moveCenter(area.center());
        painter->drawPixmap(square, pixmap(square.size() * painter->device()->devicePixelRatio(), mode, state));
    }

private:
    QString m_name;
    Tone m_tone;
};

class CompactStyle final : public QProxyStyle {
public:
    /// A data set has a dozen tabs.
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_TabBarTabHSpace ? 14 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    /// The style's own icons for dialog buttons are neither of our set nor visible on dark colours.
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, more);
    }
};

} // namespace

void applyStyle()
{
    QApplication::setStyle(new CompactStyle);
}

void applyTheme(Theme theme)
{
    if (theme == Theme::System)
        QApplication::setPalette(QPalette());
    else if (theme == Theme::Light)
        QApplication::setPalette(paletteOf(0xf3f4f6, 0xffffff, 0x1c2128, 0x2f6fd0));
    else
        QApplication::setPalette(paletteOf(0x2b2f36, 0x1e2126, 0xe3e6ea, 0x2f6fd0));
    // The style outlines these with a darker shade of the window, which does not show on dark colours.
    for (const char* kind : {"QMenu", "QCheckBox"}) {
        if (theme == Theme::Dark)
            QApplication::setPalette(paletteOf(0x2b2f36, 0x444a54, 0xe3e6ea, 0x2f6fd0), kind);
    }
}

QColor toneColour(const QPalette& palette, Tone tone)
{
    const bool dark = isDark(palette);
    switch (tone) {
    case Tone::Muted: return dark ? 0x98a1ad : 0x667080;
    case Tone::Warning: return dark ? 0xf0b13e : 0x9a6200;
    case Tone::Bad: return dark ? 0xff7b7b : 0xc62828;
    case Tone::Plain: break;
    }
    return palette.color(QPalette::Active, QPalette::Text);
}

QColor seriesColour(const QPalette& palette, std::size_t series)
{
    const std::array<QRgb, 7> colours = {
        isDark(palette) ? 0x5aa7f2U : 0x3579d6U, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00,
        isDark(palette) ? 0xb79cffU : 0x6a3fc0U, 0x8a8a8a};
    if (series < colours.size())
        return colours.at(series);
    // Steps of the golden angle keep hues apart, and those that still come close differ in lightness.
    const std::array lightnesses = isDark(palette) ? std::array{0.8F, 0.62F, 0.45F} : std::array{0.28F, 0.44F, 0.64F};
    const auto hue = static_cast<float>(std::fmod(0.2 + static_cast<double>(series) * 0.381966, 1));
    return QColor::fromHslF(hue, series % 2 == 0 ? 0.85F : 0.55F, lightnesses.at(series % 3));
}

QColor withAlpha(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

QIcon themedIcon(const QString& name, Tone tone)
{
    return QIcon(new TintedIcon(name, tone));
}

} // namespace tensorscope
