#pragma once

#include "model/formats/framing/payload_decoder.h"
#include "model/formats/framing/shards.h"

namespace tensorscope {

/// All that a format has to say for its files to be a RecordSet.
struct FramedFormat {
    RecordSetInfo info;
    DecoderFactory decoder;
    FrameLayout layout;
    std::vector<Lane> lanes; ///< None if files simply follow one another.
    /// Set where a payload that does not decode is damage, so that even a scan of no columns must decode.
    bool alwaysDecode = false;
    /// Compares the number of records in each file, once all are known, with what metadata claims.
    std::function<std::vector<Problem>(std::span<const std::uint64_t>)> checkCounts;
};

IndexedRecordsPtr openFramed(FramedFormat format);

} // namespace tensorscope
