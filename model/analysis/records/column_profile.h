#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The least and the greatest of some counts.
struct CountRange {
    std::uint64_t min = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t max = 0;

    void add(std::uint64_t count)
    {
        min = std::min(min, count);
        max = std::max(max, count);
    }
    void merge(const CountRange& other)
    {
        min = std::min(min, other.min);
        max = std::max(max, other.max);
    }
    bool isConstant() const { return min == max; }
};

/// The form of a column, apart from its values.
struct ColumnProfile {
    ColumnKey key;
    std::uint64_t present = 0;
    CountRange lengths;
    /// The length that more than half of the cells have, if any does; otherwise just some length.
    std::uint64_t usualLength = 0;
    std::int64_t usualLengthLead = 0; ///< At most the number of cells that have it.

    bool isFlat = true;         ///< Every cell is a plain list.
    bool isRagged = false;      ///< Some cell has row splits, as a feature list does.
    CountRange stepLengths;     ///< Of the innermost rows of such cells.
    std::optional<Shape> shape; ///< If all cells are dense and agree on it.
    CountRange ranks;
    CountRange depths; ///< Of the nested lists that would hold a cell.
    std::uint64_t items = 0;
    bool isDeeplyRagged = false;
    bool isSparse = false;

    // Set only by addText().
    CountRange stringSizes;
    std::uint64_t strings = 0;
    std::uint64_t stringBytes = 0;
    bool hasTrailingZeroByte = false;
    bool isAllText = true;

    /// Of the profiles of one name, the greatest by this is its usual type.
    std::pair<bool, std::uint64_t> weight() const { return {key.dtype != DType::Untyped, present}; }
    /// "3", "1 to 9" or "[28, 28]".
    std::string lengthText() const;
    void add(const Column& column);
    void addText(const Column& column);
    void merge(const ColumnProfile& other);
};

struct DataSetProfile {
    std::uint64_t records = 0;
    std::vector<ColumnProfile> columns;
    ScanReport report;

    /// Each name once, in order.
    std::vector<std::string> names() const;
    /// Adds the columns that were asked for by name but that none of the selected records has.
    void addUnseen(const RecordSetInfo& info);
};

enum class ProfileText : bool { No, Yes };

DataSetProfile profileRecords(const RecordSet& records, const ColumnChoice& columns, Progress& progress,
                              ProfileText text = ProfileText::No);

/// What a column holds in any record.
struct ColumnType {
    bool hasNumbers = false;
    bool hasText = false;
    std::vector<std::string> choices; ///< All the strings that it can hold, where that is known.
    DType dtype = DType::Untyped;     ///< The first that was met.
};

using ColumnTypes = std::map<std::string, ColumnType, std::less<>>;

/// Throws Error, suggesting the nearest name, unless some record has each of these. It stops as soon as it has met
/// them all, in types that are enough for the caller.
ColumnTypes requireColumns(const RecordSet& records, const std::vector<std::string>& names, Progress& progress,
                           const std::function<bool(const ColumnTypes&)>& areEnough = {});

} // namespace tensorscope
