#pragma once

#include "model/data/array.h"

/// How a bundle stores strings and variants. Their checksums do not cover quite the bytes that are stored.
namespace tensorscope {

struct StoredStrings {
    std::shared_ptr<const Buffer> bytes;
    Shape shape;
    std::uint32_t maskedCrc = 0;
    bool bigEndian = false;
};

/// These throw Damage.
Array decodeBundleStrings(const StoredStrings& stored);
Array decodeBundleVariants(const StoredStrings& stored);

StoredStrings encodeBundleStrings(Values strings);

} // namespace tensorscope
