#pragma once

#include "model/formats/framing/framed_record_set.h"

namespace tensorscope {

/// Up to `count` of the first intact payloads in these files. Throws Error if their chunks are transposed.
std::vector<std::string> sampleArrayRecords(std::span<const RecordFile> files, std::size_t count,
                                            const Progress& progress);

/// For a format whose files are ArrayRecords.
IndexedRecordsPtr openArrayRecords(FramedFormat format);

} // namespace tensorscope
