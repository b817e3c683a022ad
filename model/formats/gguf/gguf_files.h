#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// A GGUF file. One that is a part of a split model opens with the others.
TensorSetPtr openGguf(const Path& path, Survey& survey);

} // namespace tensorscope
