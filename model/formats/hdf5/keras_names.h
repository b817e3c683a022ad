#pragma once

#include "model/formats/hdf5/hdf5_arrays.h"

namespace tensorscope {

/// Gives the arrays of a Keras file their readable names and their roles. `config` is the model's, or null. False if
/// they are not laid out as Keras does it.
bool nameKerasTensors(std::vector<TensorInfo>& tensors, const Hdf5Attributes& attributes, const Json& config);

} // namespace tensorscope
