#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

struct RankedColumn {
    std::string name;
    /// The share of the target's entropy that knowing this column removes, judged on each record as if it had not been
    /// seen. So a relation of any shape counts, and learning ids by heart does not.
    double score = 0;
    bool isByLength = false; ///< It is the number of its values that tells.

    std::string note() const;
};

struct Ranking {
    std::vector<RankedColumn> columns; ///< The most telling first.
    std::uint64_t records = 0;         ///< Those that have the target.
    std::vector<Problem> problems;
};

/// Of a list, one item stands for the record. Throws Error if the target is the same throughout.
Ranking rankColumns(const RecordSet& records, const std::string& target, const ColumnChoice& columns,
                    const std::vector<std::string>& leftOut, Progress& progress);

Json rankingJson(const Ranking& ranking);

} // namespace tensorscope
