#pragma once

#include "model/formats/source.h"

namespace tensorscope {

/// A dispatcher's work folder, its journal folder or one journal file.
std::optional<Source> recogniseJournal(const Path& path, Survey& survey);

/// Whether a record is a data set that a dispatcher has stored.
bool isStoredDataset(const Path& file, std::string_view payload);

} // namespace tensorscope
