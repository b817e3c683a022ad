#pragma once

#include "model/analysis/relations/groups.h"
#include "model/analysis/relations/ranking.h"
#include "model/query/record_selection.h"

namespace tensorscope {

/// Groups, with what it takes to name and to select them.
struct GroupedRecords {
    struct Key {
        std::string expression;
        std::vector<double> edges;
        DType dtype = DType::Untyped;
        ColumnHint hint;
    };

    std::vector<Key> by;
    Groups groups;

    std::vector<KeyValue> valuesOf(std::size_t group) const { return valuesOfKey(groups.keys[group]); }
    /// For people, and safe to show.
    std::string textOf(const KeyValue& value, std::size_t key) const;
    std::string nameOf(std::size_t group) const;
    /// It selects the group's records among those that were grouped.
    std::string filterOf(std::size_t group) const;
    Json jsonOf(std::size_t group) const;
};

/// With the columns that its place averages, in place of its own.
View viewOfGroups(View view);

/// Groups what a view selects by these expressions, with figures of its columns. Floats with many values are binned.
GroupedRecords groupSelection(const RecordReading& reading, View view, const std::vector<std::string>& by,
                              Progress& progress, const SelectionOptions& options = {});

/// Ranks the view's columns, but for those that the target is made of.
Ranking rankSelection(const RecordReading& reading, View view, const std::string& target, Progress& progress,
                      const SelectionOptions& options = {});

/// What a view selects, with a column for each dimension of its vectors.
RecordSetPtr selectByDimension(const RecordReading& reading, View view, Progress& progress,
                               const SelectionOptions& options = {});

} // namespace tensorscope
