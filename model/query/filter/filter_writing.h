#pragma once

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/records/record_statistics.h"
#include "model/data/row_set.h"

/// Filters for what the user points at.
namespace tensorscope {

/// Selects exactly the records with a value that is counted in bins `first` to `last`. Bin -1 is what lies below the
/// histogram, and the bin after its last is what lies above.
std::string filterForBins(const ColumnKey& column, Measure measure, const Histogram& histogram, int first, int last);

struct BoxSide {
    std::string column;
    double low = 0;
    double high = 0;
};

/// Selects the records with a point in the box, whose edges get no more digits than a mouse can mean.
std::string filterForBox(const BoxSide& across, const BoxSide& up);

std::string filterForItem(const std::string& column, Values values, std::size_t index);
std::string filterForCommonValues(const ColumnKey& column, Measure measure, std::span<const CommonValue> values);

/// A measure of a column, for a filter or an order.
std::string measureExpression(const std::string& column, Measure measure);
std::string filterForRecords(std::span<const RecordRange> ranges);
/// Numbers in any order, as the fewest ranges.
std::vector<RecordRange> rangesOf(std::vector<RecordNumber> numbers);

} // namespace tensorscope
