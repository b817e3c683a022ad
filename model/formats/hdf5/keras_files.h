#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// Any HDF5 file, with readable names if Keras wrote it.
TensorSetPtr openHdf5(const Path& path, Survey& survey);

bool startsAsKerasArchive(const File& file);
TensorSetPtr openKerasArchive(const Path& path, Survey& survey);

/// NAME.weights.json, which lists the shards of NAME.weights.h5.
TensorSetPtr openKerasIndex(const Path& index, Survey& survey);

} // namespace tensorscope
