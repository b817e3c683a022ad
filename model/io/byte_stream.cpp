#include "model/io/byte_stream.h"

#include "model/io/deflate.h"
#include "model/io/snappy.h"

namespace tensorscope {
namespace {

class PlainStream final : public ByteStream {
public:
    PlainStream(const File& file, const Progress& progress, const RestartPoint& from) : ByteStream(file, progress, from)
    {
    }

    std::size_t read(std::span<char> out) override
    {
        const std::size_t count = m_file.read(m_position, out, progress());
        skip(count);
        return count;
    }
    void skip(std::uint64_t count) override { m_storedPosition = m_position += count; }
    RestartPoint restartPoint() const override { return {m_position, m_position, {}}; }
    std::optional<std::uint64_t> size() const override { return m_file.size(); }
};

} // namespace

std::string_view codecName(Codec codec)
{
    switch (codec) {
    case Codec::Gzip: return "gzip";
    case Codec::Zlib: return "zlib";
    case Codec::Snappy: return "snappy";
    case Codec::None: break;
    }
    return "none";
}

std::unique_ptr<ByteStream> ByteStream::open(const File& file, Codec codec, const Progress& progress,
                                             const RestartPoint& from)
{
    if (codec == Codec::None)
        return std::make_unique<PlainStream>(file, progress, from);
    return codec == Codec::Snappy ? openSnappyStream(file, progress, from)
                                  : openInflateStream(file, codec, progress, from);
}

void ByteStream::skip(std::uint64_t count)
{
    Buffer scratch(std::min<std::uint64_t>(count, 256 * KiB));
    while (count > 0) {
        const std::size_t passed = read({scratch.data(), std::min<std::uint64_t>(count, scratch.size())});
        if (passed == 0)
            return;
        count -= passed;
    }
}

} // namespace tensorscope
