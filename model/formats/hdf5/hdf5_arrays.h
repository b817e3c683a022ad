#pragma once

#include "model/formats/stored/assembled_tensors.h"

namespace tensorscope {

/// The attributes of the groups and data sets that have any, by their paths. The root's is empty.
using Hdf5Attributes = std::map<std::string, SortedJson, std::less<>>;

/// Adds every data set, under its path. What cannot be listed becomes a problem. Throws Error if nothing can.
void addHdf5Arrays(const StoredBytesPtr& bytes, AssembledTensors& tensors, Hdf5Attributes& attributes,
                   const Progress& progress);

} // namespace tensorscope
