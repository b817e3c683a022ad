#pragma once

#include "model/data/record_set.h"

#include <variant>

namespace tensorscope {

/// The records with those columns decoded. A cell that does not fit its decoding stays as it is, under its own type.
RecordSetPtr decodeColumns(RecordSetPtr records, std::vector<Decoding> decodings);
/// The same for records that can be read by number, with `info` in place of their own.
IndexedRecordsPtr decodeColumns(IndexedRecordsPtr records, const std::vector<Decoding>& decodings, RecordSetInfo info);

/// Throws Error if the column has values and none of them fit, since their staying as they are would hide the mistake.
void requireSomeFit(const RecordSet& stored, const Decoding& decoding, Progress& progress);

} // namespace tensorscope
