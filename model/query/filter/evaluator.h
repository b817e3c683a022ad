#pragma once

#include "model/data/record_set.h"
#include "model/query/filter/parser.h"

namespace tensorscope {

/// The intact rows of a batch for which a filter holds.
std::vector<Row> evaluateFilter(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files);

/// The value of `dtype` that a number stands for when it is compared with a column of that type.
Number roundedToType(Number number, double nearestDouble, DType dtype);

} // namespace tensorscope
