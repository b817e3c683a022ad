#include "views/pictures/picture_view.h"

#include "model/items/scene_painting.h"
#include "model/loader/qt_text.h"
#include "views/common/controls.h"
#include "views/common/theme.h"

#include <QMenu>
#include <QWheelEvent>

namespace tensorscope {

PictureView::PictureView(const QString& name)
{
    setAccessibleName(name);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PictureView::setScene(std::shared_ptr<const Scene> scene)
{
    const bool isOfOtherSize = scene->picture.size != m_scene->picture.size;
    m_scene = std::move(scene);
    if (isOfOtherSize)
        fit();
    setAccessibleDescription(m_scene->caption);
    tellOfPixel();
    update();
}

void PictureView::showMessage(const QString& text)
{
    setScene(std::make_shared<const Scene>(Scene{.caption = text}));
}

void PictureView::setChoices(const PictureChoices& choices)
{
    m_choices = choices;
    update();
}

QSizeF PictureView::fittedSize() const
{
    const QSizeF room = QSizeF(size() - QSize(8, 8)).expandedTo({1, 1});
    return m_scene->picture.size.isEmpty() ? room : QSizeF(m_scene->picture.size).scaled(room, Qt::KeepAspectRatio);
}

QRectF PictureView::placeOfPicture() const
{
    const QSizeF drawn = fittedSize() * m_zoom;
    return {QRectF(rect()).center() - QPointF(m_centre.x() * drawn.width(), m_centre.y() * drawn.height()), drawn};
}

double PictureView::magnification() const
{
    return placeOfPicture().width() / std::max(1, m_scene->picture.size.width());
}

void PictureView::zoomBy(double factor, QPointF around)
{
    constexpr double largestPixel = 64;
    const QRectF before = placeOfPicture();
    const double zoom = std::clamp(m_zoom * factor, 1.0, std::max(1.0, m_zoom * largestPixel / magnification()));
    const QPointF offset = (around - QRectF(rect()).center()) * (1 - m_zoom / zoom);
    m_zoom = zoom;
    moveCentreTo(m_centre + QPointF(offset.x() / before.width(), offset.y() / before.height()));
    setCursor(isZoomed() ? Qt::OpenHandCursor : Qt::CrossCursor);
    Q_EMIT zoomed();
}

/// No edge of the picture comes further in than it has to.
void PictureView::moveCentreTo(QPointF centre)
{
    const QSizeF drawn = fittedSize() * m_zoom;
    const auto within = [](double wanted, double seenShare) {
        const double margin = std::min(0.5, seenShare / 2);
        return std::clamp(wanted, margin, 1 - margin);
    };
    m_centre = {within(centre.x(), width() / drawn.width()), within(centre.y(), height() / drawn.height())};
    update();
}

void PictureView::tellOfPixel()
{
    const QRectF place = placeOfPicture();
    if (!m_pointer || !place.contains(*m_pointer) || m_scene->picture.image.isNull()) {
        Q_EMIT readOut({});
        return;
    }
    const QPointF pixel = (*m_pointer - place.topLeft()) / magnification();
    Q_EMIT readOut(m_scene->readOut({qFloor(pixel.x()), qFloor(pixel.y())}));
}

void PictureView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_scene->picture.image.isNull())
        return paintScene(painter, *m_scene, placeOfPicture(), m_choices);
    painter.setPen(toneColour(palette(), Tone::Muted));
    painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, m_scene->caption);
}

void PictureView::resizeEvent(QResizeEvent* /*event*/)
{
    zoomBy(1);
}

void PictureView::wheelEvent(QWheelEvent* event)
{
    zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
    m_pointer = event->position();
    tellOfPixel();
}

void PictureView::mousePressEvent(QMouseEvent* event)
{
    m_pointer = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_pointer && event->buttons().testFlag(Qt::LeftButton)) {
        const QPointF moved = event->position() - *m_pointer;
        const QSizeF drawn = placeOfPicture().size();
        moveCentreTo(m_centre - QPointF(moved.x() / drawn.width(), moved.y() / drawn.height()));
    }
    m_pointer = event->position();
    tellOfPixel();
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event)
{
    zoomBy(isZoomed() ? 0 : 4, event->position());
}

void PictureView::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    tellOfPixel();
}

void PictureView::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu* menu = popupMenu(this);
    addCopyPicture(menu, renderScene(*m_scene, m_scene->picture.image.size(), m_choices, 1));
    menu->popup(event->globalPos());
}

} // namespace tensorscope
