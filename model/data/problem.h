#pragma once

#include "model/io/file.h"

#include <optional>

namespace tensorscope {

/// Records are numbered from 0 over a whole data set.
using RecordNumber = std::uint64_t;

/// Damage to a stored file: where it is, and what it is in plain words.
struct Problem {
    Path file;
    std::optional<std::uint64_t> offset; ///< In the decompressed stream.
    std::optional<RecordNumber> record;
    std::optional<std::string> tensor;
    std::string message;

    /// One line with all of the above.
    std::string text() const;
};

} // namespace tensorscope
