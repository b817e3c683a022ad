#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// Models that are one file, or an index of several: Keras, HDF5, PyTorch, GGUF, TFLite, ONNX and frozen graphs.
std::optional<Source> recogniseModelFile(const Path& path, Survey& survey);
/// One whose content no format knows, and whose suffix is that of a model.
std::optional<Source> recogniseRuinedModelFile(const Path& path, Survey& survey);
std::vector<Source> modelFilesAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

} // namespace tensorscope
