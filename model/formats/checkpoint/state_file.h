#pragma once

#include "model/io/survey.h"

namespace tensorscope {

inline constexpr std::string_view stateFileName = "checkpoint";

/// What the file "checkpoint" says about the saves beside it.
struct StateFile {
    /// Oldest first, by their last components, since its folders may be stale. The last is the newest.
    std::vector<std::string> saves;
    std::vector<std::string> warnings;

    /// Empty if there is none that can be read.
    static StateFile read(const Path& folder, Survey& survey);
};

} // namespace tensorscope
