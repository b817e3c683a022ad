#pragma once

#include <qcustomplot.h>

namespace tensorscope {

/// Far from every colour of both maps, in hue and in lightness.
inline constexpr QRgb nonFiniteColour = 0xffff00d0;

/// NaN has that colour in either.
QCPColorGradient gradientOf(bool diverges);

/// Adds a narrow bar of colours at the right of a plot.
QCPColorScale* addColourScale(QCustomPlot& plot);

} // namespace tensorscope
