#pragma once

#include "model/loader/tensor_cursor.h"

#include <QWidget>

namespace tensorscope {

/// A heatmap with its controls.
class HeatmapPane : public QWidget {
    Q_OBJECT

public:
    explicit HeatmapPane(TensorCursor& cursor);
};

} // namespace tensorscope
