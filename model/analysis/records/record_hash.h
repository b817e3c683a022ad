#pragma once

#include "model/data/batch.h"

namespace tensorscope {

/// Hashes of cells' names, types, arrangements and values, bit for bit. They are summed, so no order matters.
struct RecordHashes {
    std::vector<std::uint64_t> byRow;
    std::vector<std::uint64_t> byColumn;
};

RecordHashes hashRecords(const Batch& batch);

} // namespace tensorscope
