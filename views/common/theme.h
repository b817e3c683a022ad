#pragma once

#include "model/items/roles.h"

#include <QIcon>
#include <QPalette>

/// Colours and icons, all derived from the palette so that they suit light and dark alike.
namespace tensorscope {

enum class Theme : std::uint8_t { System, Light, Dark };

/// Call it once, before any widget is made.
void applyStyle();
void applyTheme(Theme theme);

QColor toneColour(const QPalette& palette, Tone tone);
/// The colours of a plot's series. Colour-blind people can tell the first seven apart. The first is the accent.
QColor seriesColour(const QPalette& palette, std::size_t series = 0);
QColor withAlpha(QColor colour, int alpha);

/// One of resources/icons, drawn in the colour of text.
QIcon themedIcon(const QString& name, Tone tone = Tone::Plain);

} // namespace tensorscope
