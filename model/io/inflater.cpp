#include "model/io/inflater.h"

#include "model/io/error.h"

#define ZLIB_CONST
#include <zlib.h>

namespace tensorscope {

Inflater::Inflater(Wrapper wrapper, std::function<std::string_view()> input)
    : m_input(std::move(input)), m_stream(std::make_unique<z_stream>())
{
    constexpr int gzipFlag = 16;
    const int wrappedBits = wrapper == Wrapper::Gzip ? MAX_WBITS + gzipFlag : MAX_WBITS;
    if (inflateInit2(m_stream.get(), wrapper == Wrapper::None ? -MAX_WBITS : wrappedBits) != Z_OK)
        throw std::bad_alloc();
}

Inflater::~Inflater()
{
    inflateEnd(m_stream.get());
}

Buffer Inflater::read(std::size_t count)
{
    Buffer out(count);
    m_stream->next_out = reinterpret_cast<Bytef*>(out.data());
    m_stream->avail_out = static_cast<uInt>(count);
    for (int result = Z_OK; m_stream->avail_out > 0 && result != Z_STREAM_END;) {
        if (m_stream->avail_in == 0) {
            const std::string_view more = m_input();
            m_stream->next_in = reinterpret_cast<const Bytef*>(more.data());
            m_stream->avail_in = static_cast<uInt>(more.size());
        }
        result = inflate(m_stream.get(), Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            throw std::bad_alloc();
        if (result != Z_OK && result != Z_STREAM_END)
            throw Damage("its compressed bytes are cut short or corrupt");
    }
    out.resize(count - m_stream->avail_out);
    return out;
}

std::optional<Buffer> inflateZlib(std::string_view compressed, std::size_t limit)
{
    Inflater inflater(Inflater::Wrapper::Zlib, [&compressed] { return std::exchange(compressed, {}); });
    try {
        Buffer all;
        for (std::size_t step = 64 * KiB; all.size() <= limit; step = std::min(step * 2, MiB)) {
            const Buffer block = inflater.read(step);
            all.append(block.view());
            if (block.size() < step)
                return all;
        }
    } catch (const Damage&) {
        return std::nullopt;
    }
    return std::nullopt;
}

} // namespace tensorscope
