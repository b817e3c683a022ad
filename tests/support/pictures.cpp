#include "tests/support/pictures.h"

#include <QBuffer>

namespace tensorscope::test {

std::string encodedAs(const QImage& image, const char* format)
{
    QBuffer bytes;
    image.save(&bytes, format);
    return bytes.data().toStdString();
}

QImage filledWith(QSize size, QRgb colour)
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(QColor(colour));
    return image;
}

QImage maskWith(QSize size, QRect area, int id)
{
    QImage image(size, QImage::Format_Grayscale8);
    image.fill(0);
    for (int y = area.top(); y <= area.bottom(); ++y)
        std::fill_n(image.scanLine(y) + area.left(), area.width(), id);
    return image;
}

} // namespace tensorscope::test
