#pragma once

#include "model/data/dtype.h"

namespace tensorscope {

/// One of ggml's types. Its items come in blocks, each with scales of its own.
struct GgmlType {
    std::uint32_t number;
    std::string_view name;
    std::size_t blockItems;
    std::size_t blockBytes;
    /// Writes the values of one block. Null for a plain type, and for one that we do not decode.
    void (*decode)(const std::uint8_t* block, float* out) = nullptr;
    DType plain = DType::Untyped;
};

/// Null for a number that we do not know.
const GgmlType* findGgmlType(std::uint32_t number);

} // namespace tensorscope
