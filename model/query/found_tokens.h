#pragma once

#include "model/analysis/content/token_runs.h"

namespace tensorscope {

/// For each token of a column, whether a filter is looking for it: as a part of a phrase or a pattern, or by its id.
/// What the filter wants to be absent does not count. Throws FilterError.
std::vector<bool> tokensSoughtBy(const std::string& filter, const std::string& column, const TokenReading& tokens,
                                 bool areSpelt);

} // namespace tensorscope
