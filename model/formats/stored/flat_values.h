#pragma once

#include "model/formats/stored/stored_bytes.h"
#include "model/formats/stored/value_source.h"

namespace tensorscope {

/// Items that lie uncompressed, one after another or at strides.
struct FlatLayout {
    StoredBytesPtr bytes;
    std::uint64_t offset = 0;
    std::optional<std::uint64_t> end; ///< Past which the bytes are another tensor's.
    Shape strides;                    ///< In items. None for row-major order.
    bool bigEndian = false;
    bool hasPackedNibbles = false; ///< Two items share a byte, the first in its low half.
    /// Whether the checksum of `bytes` is the tensor's to answer for. It is checked when all of the tensor is read.
    bool ownsChecksum = false;
};

ValueSourcePtr flatValues(DType dtype, Shape shape, FlatLayout layout);

/// Gives one item a byte, from the item `first` on. `readPacked` fills a span from an offset in bytes.
void unpackNibbles(std::uint64_t first, std::span<char> out,
                   const std::function<void(std::uint64_t, std::span<char>)>& readPacked);

/// The file and the offset, for ValueSource::details().
Json placeJson(const StoredBytes& bytes, std::uint64_t offset, std::uint64_t size);

} // namespace tensorscope
