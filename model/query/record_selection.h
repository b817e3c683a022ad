#pragma once

#include "model/query/record_reading.h"
#include "model/query/record_sort.h"

namespace tensorscope {

/// The form in which selected values are delivered. A filter and an order always see them decoded.
enum class ValueForm : std::uint8_t {
    Decoded,
    ChosenDecodings, ///< Without those that metadata describes, since a copy of the stored lists still fits that.
    Stored,
};

struct SelectionOptions {
    ValueForm form = ValueForm::Decoded;
    /// Those of all records, waived or not. They save a check if the view uses finding().
    std::shared_ptr<const std::vector<Finding>> findings;
    std::string part; ///< A filter that comes after all else, the limit included.
};

/// The records that a view shows, given its reading. Throws Error for a name that no record has.
RecordSetPtr selectRecords(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options = {});
RecordSetPtr selectRecords(const IndexedRecordsPtr& stored, const View& view, Progress& progress,
                           const SelectionOptions& options = {});

/// Their numbers, in the order in which they are shown. The view must have an order.
std::vector<RecordNumber> sortedSelection(const RecordReading& reading, const View& view, Progress& progress,
                                          const SelectionOptions& options = {});

/// What is wrong with them, before anything is waived.
CheckReport checkSelection(const RecordReading& reading, const View& view, Progress& progress,
                           const SelectionOptions& options = {});

} // namespace tensorscope
