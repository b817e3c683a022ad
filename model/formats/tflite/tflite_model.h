#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

bool startsAsTflite(const File& file);
/// Its constants, with quantised ones as the values that they stand for.
TensorSetPtr openTflite(const Path& path, Survey& survey);

} // namespace tensorscope
