#include "model/items/box_overlay.h"

#include "model/io/checksum.h"
#include "model/loader/qt_text.h"

#include <QPainter>
#include <QRegularExpression>

#include <cmath>

namespace tensorscope {

namespace {

/// The colours of Okabe and Ito, which colour-blind people can tell apart.
QColor colourOfClass(const BoundingBox& box)
{
    static const std::array colours = {QColor(0xe69f00), QColor(0x56b4e9), QColor(0x009e73), QColor(0xf0e442),
                                       QColor(0xcc79a7), QColor(0xd55e00), QColor(0x0072b2)};
    return colours.at((box.label ? static_cast<std::uint64_t>(*box.label) : hash64(box.text)) % colours.size());
}

/// The colours of such a picture mean something, and masks would paint over them.
bool isAnnotation(const std::string& column)
{
    static const QRegularExpression words(
        "(^|[^a-z])(masks?|seg|segmentation|semantic|panoptic|instances?|class|labels?|annotations?|depth)($|[^a-z])",
        QRegularExpression::CaseInsensitiveOption);
    return words.match(qs(column)).hasMatch();
}

void drawMask(QPainter& painter, std::string_view bytes, QColor colour)
{
    const QImage mask =
        decodePicture(bytes).image.scaled(painter.viewport().size()).convertToFormat(QImage::Format_Grayscale8);
    QImage tinted(mask.constBits(), mask.width(), mask.height(), mask.bytesPerLine(), QImage::Format_Indexed8);
    colour.setAlpha(110);
    QList<QRgb> table(256, colour.rgba()); // Masks are stored as 0 and 1 as often as 0 and 255.
    table[0] = qRgba(0, 0, 0, 0);
    tinted.setColorTable(table);
    painter.drawImage(0, 0, tinted);
}

void drawBox(QPainter& painter, const BoundingBox& box, QSizeF unit, qreal scale)
{
    const auto clamped = [](double value) { return std::clamp(value, -1e4, 1e4); };
    const QRectF rectangle = QRectF(QPointF(clamped(box.left * unit.width()), clamped(box.top * unit.height())),
                                    QPointF(clamped(box.right * unit.width()), clamped(box.bottom * unit.height())))
                                 .normalized();
    const bool isSound = box.left < box.right && box.top < box.bottom &&
                         QRectF(painter.viewport()).adjusted(-1, -1, 1, 1).contains(rectangle);
    const QColor colour = isSound ? colourOfClass(box) : QColor(0xe0245e);
    painter.setPen(QPen(colour, (painter.viewport().height() < 80 * scale ? 1 : 2) * scale,
                        isSound ? Qt::SolidLine : Qt::DotLine));
    painter.drawRect(rectangle);
    if (box.text.empty() || painter.viewport().height() < 80 * scale)
        return;
    const QString text = shown(box.text, 30);
    QRectF tag(rectangle.topLeft(), painter.fontMetrics().size(Qt::TextSingleLine, text) + QSizeF(6 * scale, 0));
    tag.moveTopLeft({std::max(0.0, std::min(tag.left(), painter.viewport().width() - tag.width())),
                     std::max(0.0, tag.top() - tag.height())});
    painter.fillRect(tag, colour);
    painter.setPen(qGray(colour.rgb()) > 125 ? Qt::black : Qt::white);
    painter.drawText(tag, Qt::AlignCenter, text);
}

} // namespace

void drawBoxes(Picture& picture, const std::string& column, const BoxColumns& columns, const CellLookup& cellOf,
               const ColumnHints& hints, qreal scale)
{
    constexpr std::size_t mostBoxes = 1000;
    std::vector<BoundingBox> boxes = readBoxes(columns, cellOf, hints).boxes;
    if (boxes.empty() || picture.image.isNull() || column == columns.masks)
        return;
    boxes.resize(std::min(boxes.size(), mostBoxes));
    picture.image.convertTo(QImage::Format_ARGB32_Premultiplied);
    QPainter painter(&picture.image);
    QFont font = painter.font();
    font.setPixelSize(qRound(11 * scale));
    painter.setFont(font);
    const std::optional<Array> masks = isAnnotation(column) ? std::nullopt : cellOf(columns.masks);
    for (std::size_t i = 0; masks && masks->dtype() == DType::String && i < std::min(boxes.size(), masks->values.size);
         ++i)
        drawMask(painter, masks->values.strings()[i], colourOfClass(boxes[i]));
    const QSizeF drawn = picture.image.size();
    const bool inPixels = columns.format.units ? columns.format.units == BoxFormat::Units::Pixels
                                               : std::ranges::any_of(boxes, &BoundingBox::looksInPixels);
    const QSizeF unit =
        inPixels ? QSizeF(drawn.width() / picture.size.width(), drawn.height() / picture.size.height()) : drawn;
    for (const BoundingBox& box : boxes) {
        if (!std::isnan(box.left + box.top + box.right + box.bottom))
            drawBox(painter, box, unit, scale);
    }
}

} // namespace tensorscope
