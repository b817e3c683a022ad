#pragma once

#include "model/analysis/relations/group_key.h"
#include "model/data/record_set.h"
#include <absl/container/flat_hash_map.h>
#include <deque>

namespace tensorscope {

inline constexpr std::size_t maxGroups = 1'000'000;

/// Of one column in one group. All but `values` is of the finite ones.
struct GroupFigures {
    std::uint64_t values = 0;
    std::uint64_t finite = 0;
    long double min = 0; ///< These hold any 64-bit integer exactly.
    long double max = 0;
    long double origin = 0; ///< The sums are taken from here, so that a timestamp keeps its spread.
    double sum = 0;
    double squares = 0;

    void add(long double value);
    void merge(const GroupFigures& other);
    double mean() const;
    double deviation() const;
};

struct GroupingColumn {
    std::string name;
    std::vector<double> edges; ///< Of the bins of its floats, if it has any.
};

struct Groups {
    struct Figures {
        std::string name;
        DType dtype = DType::Untyped;
        bool isRate = true; ///< All its values are 0 or 1.
        absl::flat_hash_map<std::uint32_t, GroupFigures> byGroup;

        /// Null unless the group has a finite value.
        const GroupFigures* of(std::size_t group) const;
        std::string title() const { return (isRate ? "rate of " : "mean ") + name; }
        std::string meanText(std::size_t group) const;
    };

    std::deque<std::string> keys; ///< By group, in the order in which they were met.
    std::vector<std::uint64_t> sizes;
    std::vector<std::size_t> order; ///< The largest first.
    std::vector<Figures> columns;
    std::uint64_t records = 0;
    std::vector<Problem> problems;
};

/// A record with several values counts once under each. Throws Error past maxGroups.
Groups groupRecords(const RecordSet& records, const std::vector<GroupingColumn>& by,
                    const std::vector<std::string>& measured, Progress& progress);

} // namespace tensorscope
