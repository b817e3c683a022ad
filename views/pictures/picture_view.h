#pragma once

#include "model/items/scene.h"

#include <QWidget>

namespace tensorscope {

/// A picture with its layers. The wheel zooms, a drag moves it, and a double click goes in or back out.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(const QString& name);

    /// The zoom stays for as long as pictures have one size.
    void setScene(std::shared_ptr<const Scene> scene);
    void showMessage(const QString& text);
    const Scene& scene() const { return *m_scene; }
    void setChoices(const PictureChoices& choices);

    bool isZoomed() const { return m_zoom > 1; }
    /// Pixels of the screen for each one of the picture.
    double magnification() const;
    void zoomBy(double factor) { zoomBy(factor, QRectF(rect()).center()); }
    void fit() { zoomBy(0); }
    /// Where the whole picture lies in this widget.
    QRectF placeOfPicture() const;

    QSize minimumSizeHint() const override { return {48, 48}; }

Q_SIGNALS:
    /// What is under the pointer; empty when it leaves.
    void readOut(const QString& text);
    void zoomed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QSizeF fittedSize() const;
    void zoomBy(double factor, QPointF around);
    void moveCentreTo(QPointF centre);
    void tellOfPixel();

    std::shared_ptr<const Scene> m_scene = std::make_shared<Scene>();
    PictureChoices m_choices;
    double m_zoom = 1;          ///< Over the size that fits.
    QPointF m_centre{0.5, 0.5}; ///< The place in the picture that is in the middle, in fractions of its sides.
    std::optional<QPointF> m_pointer;
};

} // namespace tensorscope
