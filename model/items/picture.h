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

/// Whether an array's shape is that of a picture: [height, width, 1, 3 or 4], or [height, width] of bytes.
bool isPictureShaped(const Array& array);

/// Values from 0 to 255, or 0 to 1 for floats, are shown as they are. Any other range is stretched to fit.
Picture pictureOfArray(const Array& array, QSize bounds = {});

/// Scales a small picture up to fit, keeping its pixels sharp where they come out large.
void enlarge(Picture& picture, QSize bounds);

/// The first picture in a cell, be it encoded or an array.
std::optional<Picture> pictureInCell(const Array& cell, QSize bounds = {});

} // namespace tensorscope
