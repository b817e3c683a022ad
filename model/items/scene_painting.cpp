#include "model/items/scene_painting.h"

#include "model/io/checksum.h"
#include "model/loader/qt_text.h"

namespace tensorscope {
namespace {

/// Clamped, since a painter is slow with lines that go far past its edges.
QPointF pointIn(const QRectF& place, double x, double y)
{
    const auto clamped = [](double value) { return std::clamp(value, -1e5, 1e5); };
    return {clamped(place.left() + x * place.width()), clamped(place.top() + y * place.height())};
}

void paintBox(QPainter& painter, const BoundingBox& box, const QRectF& place, qreal scale)
{
    const QRectF rectangle =
        QRectF(pointIn(place, box.left, box.top), pointIn(place, box.right, box.bottom)).normalized();
    const bool isSound = box.left < box.right && box.top < box.bottom && box.lowest() > -0.003 && box.highest() < 1.003;
    const QColor colour = isSound
                              ? colourOfClass(box.label ? static_cast<std::uint64_t>(*box.label) : hash64(box.text) % 7)
                              : QColor(0xe0245e);
    const bool isSmall = place.height() < 80 * scale;
    painter.setPen(QPen(colour, (isSmall ? 1 : 2) * scale, isSound ? Qt::SolidLine : Qt::DotLine));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(rectangle);
    if (box.text.empty() || isSmall)
        return;

    const QString text = shown(box.text, 30);
    QRectF tag(rectangle.topLeft(), painter.fontMetrics().size(Qt::TextSingleLine, text) + QSizeF(6 * scale, 0));
    tag.moveTopLeft({std::max(place.left(), std::min(tag.left(), place.right() - tag.width())),
                     std::max(place.top(), tag.top() - tag.height())});
    painter.fillRect(tag, colour);
    painter.setPen(qGray(colour.rgb()) > 125 ? Qt::black : Qt::white);
    painter.drawText(tag, Qt::AlignCenter, text);
}

/// One that is hidden is a ring.
void paintKeypoint(QPainter& painter, const Keypoint& point, const QRectF& place, qreal scale)
{
    const QColor colour(0x00e5ff);
    const qreal radius = std::clamp(place.height() / 130, 1.8 * scale, 4 * scale);
    painter.setPen(point.isHidden ? QPen(colour, 1.5 * scale) : QPen(Qt::black, radius / 4));
    painter.setBrush(point.isHidden ? QBrush() : QBrush(colour));
    painter.drawEllipse(pointIn(place, point.x, point.y), radius, radius);
}

/// It shows through where a raster has no data.
QBrush chequers()
{
    QImage tile(12, 12, QImage::Format_RGB32);
    tile.fill(0x9a9a9a);
    QPainter painter(&tile);
    painter.fillRect(0, 0, 6, 6, QColor(0x787878));
    painter.fillRect(6, 6, 6, 6, QColor(0x787878));
    return tile;
}

} // namespace

void paintScene(QPainter& painter, const Scene& scene, const QRectF& place, const PictureChoices& choices, qreal scale)
{
    const auto isShown = [&choices](std::string_view layer) {
        return !std::ranges::contains(choices.hiddenLayers, layer);
    };
    const QImage& image = scene.picture.image;
    painter.save();
    if (image.hasAlphaChannel())
        painter.fillRect(place, chequers());
    // Pixels that come out large stay sharp.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, place.width() < 3 * image.width() && !scene.ownClasses);
    painter.drawImage(place, image);

    const double opacity =
        static_cast<double>(std::min<std::uint64_t>(choices.opacity.value_or(usualOpacity), 100)) / 100;
    painter.setOpacity(opacity);
    if (scene.classes && isShown(layers::classes))
        painter.drawImage(place, scene.classes->colours);
    painter.setOpacity(std::min(1.0, 1.6 * opacity));
    if (scene.instances && isShown(layers::instances))
        painter.drawImage(place, scene.instances->colours);
    painter.setOpacity(1);

    QFont font = painter.font();
    font.setPixelSize(qRound(11 * scale));
    painter.setFont(font);
    if (isShown(layers::boxes)) {
        for (const BoundingBox& box : scene.boxes)
            paintBox(painter, box, place, scale);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    if (isShown(layers::keypoints)) {
        for (const Keypoint& point : scene.keypoints)
            paintKeypoint(painter, point, place, scale);
    }
    painter.restore();
}

QImage renderScene(const Scene& scene, QSize bounds, const PictureChoices& choices, qreal scale)
{
    if (scene.picture.image.isNull())
        return {};
    QImage image(scene.picture.image.size().scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1}),
                 QImage::Format_RGB32);
    QPainter painter(&image);
    paintScene(painter, scene, image.rect(), choices, scale);
    return image;
}

} // namespace tensorscope
