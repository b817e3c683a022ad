#include "model/io/byte_cursor.h"

namespace tensorscope {

std::uint64_t ByteCursor::takeVarint()
{
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const auto byte = take<std::uint8_t>();
        value |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80)
            return value;
    }
    throw Damage("a number at offset {} has no end", m_position);
}

void ByteCursor::skip(std::uint64_t count)
{
    require(count);
    if (count > m_ahead.size())
        m_readAhead = 0;
    m_ahead.remove_prefix(std::min<std::uint64_t>(count, m_ahead.size()));
    m_position += count;
}

void ByteCursor::require(std::uint64_t count, std::uint64_t bytesEach) const
{
    if (count > left() / bytesEach)
        throw Damage("it is cut short, or a size before offset {} is wrong", m_position);
}

void ByteCursor::fill(std::uint64_t count)
{
    require(count);
    m_readAhead = std::clamp(2 * m_readAhead, 4 * KiB, 256 * KiB);
    m_buffer = m_file->read(m_position, std::max<std::uint64_t>(count, m_readAhead), *m_progress);
    m_ahead = m_buffer.view();
}

} // namespace tensorscope
