#pragma once

#include "model/analysis/content/boxes.h"
#include "model/items/picture.h"

namespace tensorscope {

/// Draws masks, boxes and class names over a picture from `column`.
void drawBoxes(Picture& picture, const std::string& column, const BoxColumns& columns, const CellLookup& cellOf,
               const ColumnHints& hints, qreal scale);

} // namespace tensorscope
