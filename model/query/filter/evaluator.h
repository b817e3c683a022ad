#pragma once

#include "model/data/record_set.h"
#include "model/query/filter/parser.h"

namespace tensorscope {

/// The intact rows of a batch for which a filter holds.
std::vector<Row> evaluateFilter(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files);

} // namespace tensorscope
