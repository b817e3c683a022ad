#pragma once

#include "model/data/record_set.h"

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

    /// From "COLUMN=tensor" or "COLUMN=uint8[28,28,1]". Throws Error.
    static Decoding parse(std::string_view text);
    std::string text() const;
    std::vector<std::string> sizeColumns() const;
    bool operator==(const Decoding&) const = default;
};

/// The records with those columns decoded. A cell that does not fit its decoding stays as it is, under its own type.
RecordSetPtr decodeColumns(RecordSetPtr records, std::vector<Decoding> decodings);

/// Throws Error if the column has bytes and none of them fit, since their staying bytes would hide the mistake.
void requireSomeFit(const RecordSet& stored, const Decoding& decoding, Progress& progress);

/// The decodings that need no asking: columns whose first values are serialized tensors, or that metadata says are raw.
std::vector<Decoding> evidentDecodings(const RecordSet& records, Progress& progress);

/// Shapes that a cell of raw pixels or plain numbers may have, going by the record's other features and its size.
std::vector<Decoding> plausibleDecodings(const Record& record, const std::string& column);

/// The names under which the height or the width of a picture column may be stored, likeliest first.
std::vector<std::string> sizeColumnNames(std::string_view picture, std::string_view side);

} // namespace tensorscope
