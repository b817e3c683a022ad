#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The same records with PNG pictures in place of arrays of bytes in 1, 3 or 4 channels. `records` must outlive them.
RecordSetPtr withFramesEncoded(const RecordSet& records);

} // namespace tensorscope
