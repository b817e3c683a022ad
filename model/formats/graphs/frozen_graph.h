#pragma once

#include "model/formats/stored/assembled_tensors.h"
#include "model/io/survey.h"

namespace tensorscope {

bool startsAsGraph(const File& file);
/// The constants of a GraphDef.
TensorSetPtr openFrozenGraph(const Path& path, Survey& survey);
/// The same for the graph in a saved_model.pb.
void addConstantsOfSavedModel(const File& file, AssembledTensors& tensors, const Progress& progress);

} // namespace tensorscope
