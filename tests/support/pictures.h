#pragma once

#include <QImage>
#include <string>

namespace tensorscope::test {

/// By Qt's own encoders.
std::string encodedAs(const QImage& image, const char* format = "PNG");
QImage filledWith(QSize size, QRgb colour);
/// A grey picture of 0, with `id` in a rectangle.
QImage maskWith(QSize size, QRect area, int id);

} // namespace tensorscope::test
