#include "model/formats/framing/stream_window.h"

#include "model/data/text.h"
#include "model/io/error.h"

namespace tensorscope {

StreamWindow::StreamWindow(std::unique_ptr<ByteStream> stream)
    : m_stream(std::move(stream)), m_base(m_stream->position())
{
}

void StreamWindow::move(std::uint64_t offset, std::size_t count)
try {
    constexpr std::size_t slack = 4 * KiB; // Most last records then fit without another read.
    if (m_ended)
        return;
    if (offset > m_stream->position())
        m_stream->skip(offset - m_stream->position());
    const std::string_view kept = m_buffer->view().substr(std::min<std::uint64_t>(offset - m_base, m_buffer->size()));
    std::uint64_t end = std::max(offset + count, m_readAheadTo) + slack;
    if (const std::optional<std::uint64_t> size = m_stream->size())
        end = std::min(end, std::max(*size, offset) + 1);

    // A length from the file is not trusted with memory: past the first step, the buffer grows as bytes arrive.
    const std::size_t wanted = end - offset;
    const std::size_t firstStep = m_stream->size() ? wanted : std::min(wanted, kept.size() + 8 * MiB);
    Buffer bytes;
    bytes.room(firstStep);
    bytes.append(kept);
    while (!m_ended && bytes.size() < wanted) {
        const std::size_t step = std::min(wanted, std::max(firstStep, bytes.size() * 2)) - bytes.size();
        char* place = bytes.room(step);
        const std::size_t arrived = m_stream->read({place, step});
        bytes.endAt(place + arrived);
        m_ended = arrived < step;
    }
    m_buffer = std::make_shared<Buffer>(std::move(bytes));
    m_base = offset;
} catch (const std::bad_alloc&) {
    throw Error("{}: the record at offset {} takes {}, which is more memory than this program may have.",
                m_stream->file().path().string(), offset, humanSize(count));
}

} // namespace tensorscope
