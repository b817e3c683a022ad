#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

inline constexpr std::size_t maxDimensions = 4096;

/// The same records with a column for each dimension, as in "action[3]", in place of each column whose cells or steps
/// are vectors of one length, from 2 to the limit. It takes a pass to find those. If there are `columns`, only they are
/// kept, though the others may tell how many steps a record has.
RecordSetPtr splitByDimension(const RecordSetPtr& records, const std::vector<std::string>& columns, Progress& progress);

} // namespace tensorscope
