#pragma once

#include "model/analysis/summary/histogram.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

/// A box of a matrix, reduced to a grid that fits the screen. Each cell keeps the extremes of the items that it stands
/// for, not their mean, so that a single outlier or NaN still shows however far out the view is.
struct Heatmap {
    struct Cell {
        double min = std::numeric_limits<double>::infinity();
        double max = -std::numeric_limits<double>::infinity();
        bool hasNonFinite = false;
    };

    Box box; ///< Rows, then columns.
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<Cell> cells; ///< Row-major. Those not yet read have min > max.
    bool isComplete = false;

    /// The first row (side 0) or column (side 1) of the matrix that a cell stands for.
    std::int64_t firstItem(std::size_t side, std::int64_t cell) const;
    /// Of the finite items read so far.
    std::optional<Interval> range() const;
};

/// `partial` gets the grid so far, a few times a second. The tensor must be numeric, of rank 2.
Heatmap computeHeatmap(const TensorSet& tensors, TensorId id, const Box& box, std::int64_t maxRows,
                       std::int64_t maxColumns, Progress& progress, const std::function<void(Heatmap)>& partial = {});

} // namespace tensorscope
