#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The two directions in which a column's vectors vary most, over all of them.
struct Components {
    /// The square of this is held in memory, as doubles.
    static constexpr std::size_t maxLength = 4096;
    /// What the coordinates are called as columns.
    static constexpr std::array<std::string_view, 2> columnNames = {"(first component)", "(second component)"};

    std::string column;
    bool areUnit = false; ///< Each vector is scaled to length 1 first.
    std::vector<double> mean;
    std::array<std::vector<double>, 2> directions;
    std::array<double, 2> shares{}; ///< Of all the variance.
    std::uint64_t leftOut = 0;      ///< Records whose vector is missing, not finite or of another length.
    RecordNumber longest = 0;
    double longestOverUsual = 1; ///< The length of that record's vector, over the geometric mean of all lengths.
};

/// Throws Error if there are no two such vectors, or if they are past the limit.
Components principalComponents(const RecordSet& records, const std::string& column, bool areUnit, Progress& progress);
/// The same records with their two coordinates as further columns.
RecordSetPtr withCoordinates(RecordSetPtr records, Components components);

} // namespace tensorscope
