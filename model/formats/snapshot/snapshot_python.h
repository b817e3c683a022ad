#pragma once

#include "model/data/record_set.h"
#include "model/formats/snapshot/element_spec.h"

namespace tensorscope {

/// A Python module that defines `element_spec`, and `load()` where TensorFlow has a call that reads the snapshot.
std::string snapshotPython(const Path& folder, const std::optional<tensorflow::StructuredValue>& spec,
                           const std::vector<Component>& components, const std::vector<RecordFile>& files, int version);

} // namespace tensorscope
