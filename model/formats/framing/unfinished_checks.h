#pragma once

#include "model/formats/framing/shards.h"

namespace tensorscope {

/// A scan that stops early has not reached the checksum of the compression. This reads on to it where that is quick, or
/// where a record up to the offset `last` repeats another, and gives the problem if it does not hold.
std::optional<Problem> checkCompressionPast(const Shards& shards, std::uint32_t file, std::uint64_t last,
                                            const Progress& progress);

} // namespace tensorscope
