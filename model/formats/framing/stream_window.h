#pragma once

#include "model/io/byte_stream.h"

namespace tensorscope {

/// A moving view of a stream, which shows any stretch of it as one piece of memory.
///
/// It never changes bytes that it has shown: when it moves it takes a new buffer, so those who hold the old one may
/// go on using it from another thread.
class StreamWindow {
public:
    explicit StreamWindow(std::unique_ptr<ByteStream> stream);

    /// All bytes in memory from `offset` on: at least `count`, unless the stream ends first. Offsets must not fall.
    std::string_view from(std::uint64_t offset, std::size_t count)
    {
        if (offset + count > m_base + m_buffer->size()) [[unlikely]]
            move(offset, count);
        return m_buffer->view().substr(std::min<std::uint64_t>(offset - m_base, m_buffer->size()));
    }

    /// Says that the bytes before `offset` will be wanted, so that they are read in one go.
    void readAheadTo(std::uint64_t offset) { m_readAheadTo = offset; }

    const std::shared_ptr<const Buffer>& buffer() const { return m_buffer; }
    ByteStream& stream() const { return *m_stream; }

private:
    void move(std::uint64_t offset, std::size_t count);

    std::unique_ptr<ByteStream> m_stream;
    std::shared_ptr<const Buffer> m_buffer = std::make_shared<Buffer>();
    std::uint64_t m_base;
    std::uint64_t m_readAheadTo = 0;
    bool m_ended = false;
};

} // namespace tensorscope
