#pragma once

#include "model/analysis/content/annotations.h"
#include "model/items/audio.h"
#include "model/items/inspection_trees.h"

#include <QImage>

namespace tensorscope {

/// One value at full size, as whatever it is. At most one of the first four is set.
struct ValueDisplay {
    QImage picture;
    std::shared_ptr<const Audio> audio;
    QString text;
    bool isPlotted = false; ///< Numbers, for a heatmap or a line.
    bool isCode = false;    ///< The text wants a fixed-width font and no wrapping.
    QString caption;
    bool isFaulty = false;
};

struct DisplayRequest {
    std::shared_ptr<const Record> record;
    Inspected value;
    Depiction depiction;
    QSize room; ///< In device pixels.
    qreal pixelRatio = 1;
};

ValueDisplay displayValue(const DisplayRequest& request);

/// A cell as a plain tensor. Rows of different lengths are padded with NaN, or with empty strings.
Array asDenseArray(const Array& cell);

} // namespace tensorscope
