#pragma once

#include "model/data/tensor_set.h"
#include "model/io/survey.h"

namespace tensorscope {

/// Adds the config.json that Hugging Face's libraries write beside a model's weights, if there is one.
void addModelConfig(TensorSetInfo& info, Survey& survey);

} // namespace tensorscope
