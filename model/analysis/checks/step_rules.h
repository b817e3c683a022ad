#pragma once

#include "model/analysis/checks/rule.h"
#include "model/data/record_set.h"

namespace tensorscope {

/// Objects to each list that has another number of steps than most lists of its record.
void objectToUnevenSteps(const RecordSetInfo& info, const Batch& batch, Objections& objections);
/// Nothing says that the feature lists of a SequenceExample go together, and those that mostly differ do not.
void withdrawSeparateSequences(const RecordSetInfo& info, std::uint64_t records, FindingsByKey& findings);

} // namespace tensorscope
