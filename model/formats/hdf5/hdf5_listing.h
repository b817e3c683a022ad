#pragma once

#include "model/data/json.h"
#include "model/formats/stored/stored_bytes.h"
#include <functional>

namespace tensorscope {

/// Also after a user block.
bool startsAsHdf5(const File& file, const Progress& progress);

/// Has libhdf5 do a job of modules/hdf5/hdf5_protocol.h on these bytes, and hands over each message. False if it did
/// not get to the end.
bool runHdf5Job(const StoredBytes& bytes, const SortedJson& request, const std::function<void(SortedJson&)>& take,
                const Progress& progress);

} // namespace tensorscope
