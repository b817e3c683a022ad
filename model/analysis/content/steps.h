#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// Whether a cell has a value for each step: by the user's word, by metadata, or as a feature list or a part of RLDS's
/// "steps" does.
bool isPerStep(const RecordSetInfo& info, std::string_view column, const Array& cell);

/// The cells of one record, divided into steps.
struct Steps {
    std::vector<NamedArray> lists; ///< Each has a row for each of its steps.
    std::vector<NamedArray> others;
    std::size_t count = 0;      ///< That of the longest list.
    std::size_t usualCount = 0; ///< That of most lists.

    /// They share the values of `cells`.
    static Steps of(std::vector<NamedArray> cells, const RecordSetInfo& info);
};

/// Throws Error unless the records have steps, and in each column that is said to have them.
void requireSteps(const RecordSet& records, Progress& progress);

/// Notes how many numbers a step has in each flat list, by the first records. One record alone cannot tell seven steps
/// of six numbers from six steps of seven.
void learnStepWidths(const RecordSet& records, RecordSetInfo& info, Progress& progress);

} // namespace tensorscope
