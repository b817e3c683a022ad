#pragma once

#include "model/query/filter/parser.h"

namespace tensorscope {

/// The intact rows of a batch for which a filter holds.
std::vector<Row> siftRows(const ParsedFilter& filter, const Batch& batch, std::span<const RecordFile> files,
                          const Progress& progress);

} // namespace tensorscope
