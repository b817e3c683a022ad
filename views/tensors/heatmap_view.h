#pragma once

#include "model/loader/tensors/tensor_cursor.h"

#include <QWidget>

namespace tensorscope {

/// A heatmap with its controls.
class HeatmapView : public QWidget {
    Q_OBJECT

public:
    explicit HeatmapView(TensorCursor& cursor);
};

} // namespace tensorscope
