#pragma once

#include "model/io/error.h"
#include "model/io/path.h"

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

    /// For a file that cannot be opened.
    static Problem of(const Error& error, const Path& file);

    bool operator==(const Problem&) const = default;
    /// One line with all of the above.
    std::string text() const;
};

/// Keeps the first of those that are equal, as the tensors of one missing file all have the same.
void dropRepeats(std::vector<Problem>& problems);

} // namespace tensorscope
