#pragma once

#include "model/data/record_set.h"
#include "model/formats/framing/frame.h"

namespace tensorscope {

/// The compression that the first bytes suggest.
Codec apparentCodec(const File& file);

/// The codec under which a file starts with a TFRecord header, or ends cleanly without a byte.
std::optional<Codec> detectCodec(const File& file, const Progress& progress);

/// For a file whose start is damaged: the codec under which an intact record comes within the first `reach` bytes.
std::optional<Codec> detectCodecPastDamage(const File& file, std::uint64_t reach, const Progress& progress);

/// A file that is known to hold TFRecords, with the codec that fits it best however damaged it is.
RecordFile asRecordFile(File file, const Progress& progress);

/// Up to `count` of the first intact payloads in these files, to tell what they are.
std::vector<std::string> samplePayloads(std::span<const RecordFile> files, Framing framing, std::size_t count,
                                        const Progress& progress);

} // namespace tensorscope
