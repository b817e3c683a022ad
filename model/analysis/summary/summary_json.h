#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/json.h"

namespace tensorscope {

/// Adds a summary's figures to an object, under the keys of `tscope stats --json`.
void addSummaryJson(const Summary& summary, Json& json);

/// A histogram's edge as text that reads back exactly.
std::string edgeText(const Histogram& histogram, std::size_t index);

} // namespace tensorscope
