#pragma once

#include "model/analysis/summary/histogram.h"
#include "model/data/tensor_set.h"

namespace tensorscope {

/// A box of a matrix, reduced to a grid that fits the screen. Each cell keeps the extremes of the items that it stands
/// for, so that a single outlier or NaN still shows however far out the view is, and their sums, in which a dead row
/// does.
struct Heatmap {
    struct Cell {
        double min = std::numeric_limits<double>::infinity();
        double max = -std::numeric_limits<double>::infinity();
        double sum = 0;
        double sumOfMagnitudes = 0;
        double zeros = 0;
        double count = 0;
        bool hasNonFinite = false; ///< Its sums then mean nothing.
    };
    enum class Shown : std::uint8_t { Extremes, Means, MeanMagnitudes, ZeroShares };

    Box box; ///< Rows, then columns.
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<Cell> cells; ///< Row-major. Those not yet read have min > max.
    bool isComplete = false;

    /// The first row (side 0) or column (side 1) of the matrix that a cell stands for.
    std::int64_t firstItem(std::size_t side, std::int64_t cell) const;
    /// Of the finite items read so far.
    std::optional<Interval> range() const;
    /// A number for each cell: NaN where it is not finite, and none where it is not yet read. Its extreme is the one
    /// further from `middle`.
    std::vector<std::optional<double>> values(Shown shown, double middle) const;
};

/// The range of the finite ones among `values`, without `share` of them at either end.
std::optional<Interval> clippedRange(const std::vector<std::optional<double>>& values, double share);

/// `partial` gets the grid so far, a few times a second. The tensor must be numeric, of rank 2.
Heatmap computeHeatmap(const TensorSet& tensors, TensorId id, const Box& box, std::int64_t maxRows,
                       std::int64_t maxColumns, Progress& progress, const std::function<void(Heatmap)>& partial = {});

} // namespace tensorscope
