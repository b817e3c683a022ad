#pragma once

#include "model/items/scene.h"

#include <QPainter>

namespace tensorscope {

/// What views call the layers.
namespace layers {
inline constexpr std::string_view classes = "classes";
inline constexpr std::string_view instances = "instances";
inline constexpr std::string_view keypoints = "keypoints";
inline constexpr std::string_view boxes = "boxes";
} // namespace layers

inline constexpr int usualOpacity = 50;

/// The picture over `place`, and the layers that are not hidden. `scale` is that of lines and letters.
void paintScene(QPainter& painter, const Scene& scene, const QRectF& place, const PictureChoices& choices,
                qreal scale = 1);
/// The same as large as fits. Null if there is no picture.
QImage renderScene(const Scene& scene, QSize bounds, const PictureChoices& choices, qreal scale);

} // namespace tensorscope
