#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// What torch.save() writes: a zip archive, or before version 1.6 pickles and storages end to end.
bool startsAsTorchFile(const File& file);
TensorSetPtr openTorchFile(const Path& path, Survey& survey);
/// NAME.bin.index.json
TensorSetPtr openTorchIndex(const Path& index, Survey& survey);

} // namespace tensorscope
