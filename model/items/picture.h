#pragma once

#include "model/data/array.h"

#include <QImage>

namespace tensorscope {

/// A picture as a model gets it: pixels in stored order, whatever its EXIF data says.
struct Picture {
    QImage image;      ///< Null if it cannot be decoded.
    QSize size;        ///< As stored, even if `image` is smaller.
    std::string fault; ///< Why it cannot be decoded, or that it is cut short.
    bool isCutShort = false;
    bool exifWouldTurnIt = false;
};

/// With `bounds`, a larger picture is reduced to fit, which for JPEG also saves most of the work.
Picture decodePicture(std::string_view bytes, QSize bounds = {});

/// The size at which a picture fits. Bounds that are not valid hold any.
QSize reducedTo(QSize size, QSize bounds);
/// Whether its pixels are greys of 16 bits, such as depths, which need a stretch as a raster does.
bool hasDeepGreys(std::string_view bytes);
/// The stored pixels as [height, width]: greys, places in a palette, or colours as 0xRRGGBB. Nothing if it is faulty.
std::optional<Array> pixelValuesOf(std::string_view bytes);

} // namespace tensorscope
