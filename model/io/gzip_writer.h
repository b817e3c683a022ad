#pragma once

#include "model/io/buffer.h"
#include "model/io/sink.h"

namespace tensorscope {

/// A stretch of a deflate stream that refers to nothing before it, so that any core can make one.
struct DeflatedPiece {
    Buffer blocks;
    std::uint32_t crc = 0; ///< Of the bytes before compression.
    std::uint64_t size = 0;

    static DeflatedPiece of(std::string_view bytes);
};

/// Joins pieces into a single gzip member. TensorFlow can stop in silence where one member ends and another begins.
class GzipWriter {
public:
    explicit GzipWriter(Sink& sink);

    void write(const DeflatedPiece& piece);
    void finish();

private:
    Sink& m_sink;
    std::uint32_t m_crc = 0;
    std::uint64_t m_size = 0;
};

} // namespace tensorscope
