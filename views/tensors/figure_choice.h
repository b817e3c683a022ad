#pragma once

#include "model/analysis/layers/weight_figures.h"
#include "model/loader/tensors/tensor_session.h"
#include <QComboBox>

namespace tensorscope {

/// The figure that the view plots of a model's layers.
LayerFigure figureOfView(const TensorSession& session);

/// Shows and changes that. Only a run has a change since the last save.
QComboBox* figureChoice(TensorSession& session);

} // namespace tensorscope
