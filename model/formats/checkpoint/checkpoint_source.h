#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// Whether `path` names a checkpoint without being a file itself.
bool isCheckpointPrefix(const Path& path, Survey& survey);

/// A prefix, any file of a checkpoint, a run's state file or a SavedModel.
std::optional<Source> recogniseCheckpoint(const Path& path, Survey& survey);
/// The saves among the files, as a run.
std::vector<Source> checkpointsAmong(const Path& folder, std::vector<Path>& files, Survey& survey);

} // namespace tensorscope
