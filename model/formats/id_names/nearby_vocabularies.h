#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

struct NearbyVocabulary {
    Path path;
    std::shared_ptr<const IdNames> names;
};

/// The files in a folder that go by the usual names of vocabularies and can be read as such, the likeliest first.
std::vector<NearbyVocabulary> vocabulariesIn(const Path& folder, const Progress& progress);
/// Those in a data set's folder, in the one above it, and in any folder within the two that is named for them.
std::vector<NearbyVocabulary> vocabulariesAround(const Path& folder, const Progress& progress);

} // namespace tensorscope
