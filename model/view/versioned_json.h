#pragma once

#include "model/data/json.h"
#include "model/io/path.h"
#include "model/io/progress.h"

namespace tensorscope {

/// A kind of file that users keep: an indented JSON object that starts with its version.
struct JsonFormat {
    std::string_view noun;
    std::uint64_t version;

    std::string textOf(const Json& members) const;
    /// The members apart from the version. Throws Error that names the file, also for a later version.
    Json read(const Path& file, const Progress& progress) const;
};

} // namespace tensorscope
