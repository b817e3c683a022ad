#pragma once

#include "model/analysis/layers/layer_map.h"
#include "model/analysis/logs/log.h"
#include "model/analysis/matrices/matrix_profile.h"

namespace tensorscope {

/// `figures` may be null.
Json layersJson(const TensorSetInfo& tensors, const std::vector<Family>& families,
                const std::map<TensorId, std::string>& ties, const ModelFigures* figures, LayerFigure figure);
Json layerMapJson(const Run& run, const LayerMap& map);
/// `singularValues` may be empty.
Json matrixJson(const TensorInfo& tensor, const MatrixProfile& profile, const Int8Errors& errors,
                const std::vector<double>& singularValues);
Json curvesJson(const Log& log);

} // namespace tensorscope
