#pragma once

#include "model/data/array.h"

#include <variant>

namespace tensorscope {

/// A way to read a column as something else.
struct Decoding {
    /// A size of the shape: a number, -1 for whatever is left, or the name of a column that holds it.
    using Size = std::variant<std::int64_t, std::string>;

    std::string column;
    /// Unset for serialized tensors. Otherwise bytes are read as raw items of this, and numbers are converted to it.
    std::optional<DType> dtype;
    std::vector<Size> shape;
    bool isDeflated = false;
    /// Several bytes values of a cell give the array a first axis. With this, a single one does too.
    bool isSequence = false;

    /// From "COLUMN=tensor" or "COLUMN=uint8[28,28,1]". Throws Error.
    static Decoding parse(std::string_view text);
    std::string text() const;
    std::vector<std::string> sizeColumns() const;
    bool operator==(const Decoding&) const = default;
};

/// Of two for one column, the later counts.
std::vector<Decoding> latestForEachColumn(std::vector<Decoding> decodings);

} // namespace tensorscope
