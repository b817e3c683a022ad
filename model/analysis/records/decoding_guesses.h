#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

/// The decodings that need no asking: those of columns whose first values are serialized tensors.
std::vector<Decoding> evidentDecodings(const RecordSet& records, Progress& progress);

/// Shapes that a cell of raw pixels or plain numbers may have, going by the record's other features and its size.
std::vector<Decoding> plausibleDecodings(const Record& record, const std::string& column);

/// The names under which the height or the width of a picture column may be stored, likeliest first.
std::vector<std::string> sizeColumnNames(std::string_view picture, std::string_view side);

} // namespace tensorscope
