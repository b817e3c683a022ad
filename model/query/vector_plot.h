#pragma once

#include "model/analysis/relations/components.h"
#include "model/analysis/relations/scatter.h"

namespace tensorscope {

/// Records by the first two principal components of a column.
struct VectorPlot {
    Components components;
    RecordSetPtr records; ///< With their coordinates.
    Scatter scatter;

    static VectorPlot of(const RecordSetPtr& records, const std::string& column, bool areUnit,
                         const std::string& colour, Progress& progress);
    /// It lists the records, since no filter knows the components. Throws Error if they are too scattered for that.
    std::string filterForBox(std::pair<double, double> across, std::pair<double, double> up, Progress& progress) const;
};

} // namespace tensorscope
