#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

bool startsAsOnnx(const File& file, const Progress& progress);
/// Its initializers and constants.
TensorSetPtr openOnnx(const Path& path, Survey& survey);

} // namespace tensorscope
