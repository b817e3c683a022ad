#pragma once

#include "model/analysis/matrices/nearest.h"
#include "model/analysis/records/record_statistics.h"

namespace tensorscope {

/// Whether a column looks like embeddings: lists of floats that are all of one length, and no pictures or steps.
bool holdsEmbeddings(const ColumnProfile& column, const RecordSetInfo& info);

struct NearRecords {
    std::vector<Neighbour> neighbours;
    std::uint64_t misfits = 0; ///< Records without a vector of that length.
    ScanReport report;

    /// Empty if there are none.
    std::string remarkOnMisfits() const;
};

/// The `candidates` whose vectors have the greatest cosine to that of one of `all` records, which is not among them.
/// Throws Error if that has no vector with a direction.
NearRecords nearestRecords(const RecordSet& all, const RecordSet& candidates, const std::string& column,
                           RecordNumber number, std::uint64_t count, Progress& progress);

} // namespace tensorscope
