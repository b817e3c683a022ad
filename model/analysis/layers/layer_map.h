#pragma once

#include "model/analysis/runs/run_history.h"

namespace tensorscope {

/// One figure of every layer in every save of a run.
struct LayerMap {
    /// Of the layer's tensors, it stands for the one that has strayed furthest.
    struct Cell {
        std::optional<TensorId> tensor; ///< In that save. Unset if the figure is not known.
        double value = 0;               ///< NaN if the tensor is not finite.
        double growth = 1;              ///< Since the first save.
    };
    struct Place {
        std::size_t layer = 0;
        std::size_t save = 0;
    };

    LayerFigure figure = LayerFigure::Deviation;
    std::vector<std::string> layers;
    std::size_t saves = 0;
    std::vector<Cell> cells;
    std::optional<Place> first; ///< Where the run first went wrong.
    std::string verdict;

    const Cell& at(Place place) const { return cells[place.layer * saves + place.save]; }
    /// Layers differ in size, so they are told apart by their growth. A share or a change is comparable as it is.
    bool showsGrowth() const { return figure != LayerFigure::Zeros && figure != LayerFigure::Change; }
};

/// `figures` has one entry for each save that has been read. The map is of the family with this pattern, or with none
/// of each layer's matrices, since biases start at zero and so grow without bound.
LayerMap mapLayers(const Run& run, std::span<const std::shared_ptr<const ModelFigures>> figures, LayerFigure figure,
                   const std::string& family, const Progress& progress);

} // namespace tensorscope
