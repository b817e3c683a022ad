#pragma once

#include "model/analysis/change.h"
#include "model/analysis/records/record_statistics.h"
#include "model/data/row_set.h"

namespace tensorscope {

struct ColumnChange {
    std::string name;
    /// `Same` means the same cells bit for bit, in any order of records.
    Change status = Change::Same;
    /// From 0 to 1: the largest gap between the two cumulative distributions for numbers, half the summed gaps between
    /// shares for strings, or the gap in the share of records that have the column if that is greater.
    double distance = 0;
    std::optional<ColumnStatistics> a;
    std::optional<ColumnStatistics> b;

    /// The two types or lengths, where they differ.
    std::string note() const;
};

struct RecordComparison {
    std::vector<ColumnChange> columns; ///< Largest change first.
    std::uint64_t recordsOfA = 0;
    std::uint64_t recordsOfB = 0;
    std::uint64_t sharedRecords = 0; ///< B's records that are also in A.
    RowSet sharedOfA;                ///< A's records that are also in B.
    bool haveSameRecords = false;
    std::vector<Problem> problems;

    std::string verdict() const;
};

RecordComparison compareRecords(const RecordSet& a, const RecordSet& b, const ColumnChoice& columns,
                                Progress& progress);

} // namespace tensorscope
