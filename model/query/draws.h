#pragma once

#include "model/data/row_set.h"
#include "model/view/view.h"

namespace tensorscope {

/// Samples and shuffles, as the filters and the order that they come to. Each record draws its lots from its number and
/// the seed alone, so the outcome does not depend on how the work is divided.

/// `candidates` is called only for a count.
std::string filterForSample(const SampleSize& size, std::uint64_t seed, const std::function<RowSet()>& candidates,
                            const Progress& progress);
std::string orderForShuffle(std::uint64_t seed);

/// Leaves out the later copies among the records that `among` selects.
std::string filterForUnique(const std::vector<std::string>& columns, const std::string& among);

} // namespace tensorscope
