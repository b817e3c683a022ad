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
    double noise = 0;     ///< A distance that two samples of one distribution would hardly exceed.
    std::string movement; ///< "present in 95%, then 60%". Empty unless it has drifted.
    std::optional<ColumnStatistics> a;
    std::optional<ColumnStatistics> b;

    bool hasDrifted() const { return distance > noise || status == Change::OtherShape; }
    /// What moved, and the two types or lengths where they differ.
    std::string note() const;
};

struct RecordComparison {
    std::vector<ColumnChange> columns; ///< Those that have drifted first, then by distance.
    std::uint64_t recordsOfA = 0;
    std::uint64_t recordsOfB = 0;
    std::uint64_t sharedRecords = 0; ///< B's records that are also in A.
    RowSet sharedOfA;                ///< A's records that are also in B.
    bool haveSameRecords = false;
    std::vector<Problem> problems;

    std::string verdict() const;
    /// "4 of 60 columns have drifted: timestamp, c04, country and n05." Empty if the records are the same.
    std::string driftVerdict() const;
};

RecordComparison compareRecords(const RecordSet& a, const RecordSet& b, const ColumnChoice& columns,
                                Progress& progress);

} // namespace tensorscope
