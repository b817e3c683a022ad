#pragma once

#include "model/data/record_set.h"
#include "model/io/survey.h"

namespace tensorscope {

inline constexpr std::string_view snapshotMetadataName = "snapshot.metadata";
inline constexpr std::string_view snapshotSpecName = "dataset_spec.pb";

/// The snapshot whose metadata is in `folder`. It reads the run that the metadata names, unless `run` names another.
IndexedRecordsPtr openSnapshot(const Path& folder, const std::string& run, Survey& survey);

} // namespace tensorscope
