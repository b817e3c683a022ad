#pragma once

#include "model/analysis/records/column_profile.h"
#include "model/analysis/summary/summary.h"

namespace tensorscope {

/// What is summarised of a column.
enum class Measure : std::uint8_t {
    Values,
    Lengths, ///< The number of items in each cell.
    Sizes,   ///< The number of bytes in each string.
};

std::string_view measureName(Measure measure);
std::optional<Measure> measureNamed(std::string_view name);

struct ColumnStatistics {
    ColumnProfile profile;
    Summary summary;
};

struct RecordStatistics {
    std::uint64_t records = 0;
    std::vector<ColumnStatistics> columns;
    ScanReport report;
    bool isComplete = false;

    /// In the type that most records give it. Null if none has it.
    const ColumnStatistics* find(std::string_view name) const;
};

struct StatisticsRequest {
    ColumnChoice columns;
    Measure measure = Measure::Values;
    SummaryOptions options;
    /// Gets the figures so far, a few times a second.
    std::function<void(RecordStatistics)> partial;
    /// Also sees every batch, with its true numbers and on all cores, for work that should not cost another scan.
    std::function<void(const Batch&)> alongside;
};

RecordStatistics summariseRecords(const RecordSet& records, const StatisticsRequest& request, Progress& progress);

/// The column to plot before the user has chosen one. There must be some.
std::string mostTellingColumn(const RecordStatistics& statistics);

Json statisticsJson(const RecordStatistics& statistics);

} // namespace tensorscope
