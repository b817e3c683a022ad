#pragma once

#include "model/analysis/curve.h"
#include "model/analysis/layers/families.h"
#include "model/analysis/tensors/tensor_comparison.h"
#include "model/analysis/tensors/tensor_statistics.h"

namespace tensorscope {

/// What can be plotted of a weight against depth.
enum class LayerFigure : std::uint8_t { Deviation, Norm, Largest, Zeros, Change };

/// For --figure and for views, in that order.
inline constexpr auto layerFigureNames = std::to_array<std::string_view>({"std", "norm", "largest", "zeros", "change"});

std::optional<LayerFigure> layerFigureNamed(std::string_view name);
/// "largest magnitude"
std::string_view layerFigureTitle(LayerFigure figure);

/// The few figures of a tensor that a whole model, or a whole run, is seen by. Those of several tensors pool.
struct WeightFigures {
    std::uint64_t finite = 0;
    std::uint64_t nan = 0;
    std::uint64_t infinite = 0;
    std::uint64_t zeros = 0;
    double min = 0;
    double max = 0;
    double mean = 0;
    double deviation = 0;
    double norm = 0;
    std::optional<Movement> movement; ///< Since the save before.

    /// Nothing for a tensor that is damaged or has no numbers.
    static std::optional<WeightFigures> of(const TensorStatistics& statistics);
    /// To those of both tensors' values together.
    void pool(const WeightFigures& other);
    /// NaN if any value is not finite.
    std::optional<double> value(LayerFigure figure) const;
};

using ModelFigures = std::vector<std::optional<WeightFigures>>; ///< By TensorId.

ModelFigures figuresOf(const std::vector<TensorStatistics>& statistics);
/// Nothing unless all of them are known.
std::optional<WeightFigures> pooledFigures(const ModelFigures& figures, std::span<const TensorId> ids);

/// Sets the movement of each weight that `before` has under the same readable name.
void addMovements(const TensorSet& before, const TensorSet& now, ModelFigures& figures, Progress& progress);

/// A point for each layer of the family where the figure is known.
std::vector<CurvePoint> figureByDepth(const Family& family, const ModelFigures& figures, LayerFigure figure);

} // namespace tensorscope
