#include "model/io/snappy.h"

#include "model/io/error.h"

#include <snappy.h>

namespace tensorscope {
namespace {

constexpr std::size_t blockPrefixBytes = 4;
/// The prefix, and the varint that starts a snappy buffer.
constexpr std::size_t blockHeadBytes = blockPrefixBytes + 5;

/// The size that a buffer claims to have when decoded, if snappy could have achieved that.
std::optional<std::size_t> credibleSize(std::string_view head, std::size_t compressedSize)
{
    constexpr std::size_t bestRatio = 22; // A copy of 64 bytes takes 3.
    std::size_t size = 0;
    if (!snappy::GetUncompressedLength(head.data(), head.size(), &size) || size > 2 * GiB)
        return std::nullopt;
    const bool credible = size <= compressedSize * bestRatio && compressedSize <= snappy::MaxCompressedLength(size);
    return credible ? std::optional(size) : std::nullopt;
}

/// The stored size of the block that starts with `head`, if it is credible and at most `available`.
std::optional<std::size_t> storedBlockSize(std::string_view head, std::uint64_t available)
{
    if (head.size() <= blockPrefixBytes)
        return std::nullopt;
    const std::size_t size = __builtin_bswap32(load<std::uint32_t>(head.data()));
    if (size + blockPrefixBytes > available || !credibleSize(head.substr(blockPrefixBytes), size))
        return std::nullopt;
    return size + blockPrefixBytes;
}

class SnappyStream final : public ByteStream {
public:
    SnappyStream(const File& file, const Progress& progress, const RestartPoint& from)
        : ByteStream(file, progress, from), m_blockStart(from)
    {
    }

    std::size_t read(std::span<char> out) override
    {
        std::size_t done = 0;
        while (done < out.size() && (!m_unread.empty() || nextBlock())) {
            const std::size_t count = m_unread.copy(&out[done], out.size() - done);
            m_unread.remove_prefix(count);
            m_position += count;
            done += count;
        }
        return done;
    }

    RestartPoint restartPoint() const override { return m_blockStart; }

private:
    bool nextBlock()
    {
        if (m_storedPosition >= m_file.size())
            return false;
        m_blockStart = {m_position, m_storedPosition, {}};
        if (decodeBlockAt(m_storedPosition, m_file.read(m_storedPosition, blockHeadBytes, progress()).view()))
            return true;
        const bool goesOn = findNextBlock();
        m_faults.push_back(
            {m_position, fmt::format("the snappy block at byte {} of the file is {}", m_blockStart.storedPosition,
                                     goesOn ? "corrupt" : "cut short or corrupt")});
        return goesOn;
    }

    bool decodeBlockAt(std::uint64_t offset, std::string_view head)
    {
        const std::optional<std::size_t> size = storedBlockSize(head, m_file.size() - offset);
        if (!size)
            return false;
        std::optional<Buffer> block =
            unsnappy(m_file.read(offset + blockPrefixBytes, *size - blockPrefixBytes, progress()).view());
        if (!block)
            return false;
        m_block = std::move(*block);
        m_unread = m_block.view();
        m_storedPosition = offset + *size;
        return true;
    }

    /// Blocks have no mark, but few other bytes give two sizes that agree and then decode.
    bool findNextBlock()
    {
        constexpr std::size_t stride = 256 * KiB;
        constexpr std::size_t largestUsualBlock = MiB;
        for (std::uint64_t start = m_storedPosition + 1; start < m_file.size(); start += stride) {
            const Buffer bytes = m_file.read(start, stride + blockHeadBytes, progress());
            for (std::size_t i = 0; i < std::min(stride, bytes.size()); ++i) {
                const std::string_view head = bytes.view().substr(i, blockHeadBytes);
                if (storedBlockSize(head, largestUsualBlock) > 2 * blockHeadBytes && decodeBlockAt(start + i, head))
                    return true;
            }
        }
        m_storedPosition = m_file.size();
        return false;
    }

    RestartPoint m_blockStart;
    Buffer m_block;
    std::string_view m_unread;
};

} // namespace

std::optional<Buffer> unsnappy(std::string_view compressed)
{
    const std::optional<std::size_t> size = credibleSize(compressed, compressed.size());
    if (!size)
        return std::nullopt;
    Buffer decoded(*size);
    if (*size > 0 && !snappy::RawUncompress(compressed.data(), compressed.size(), decoded.data()))
        return std::nullopt;
    return decoded;
}

std::unique_ptr<ByteStream> openSnappyStream(const File& file, const Progress& progress, const RestartPoint& from)
{
    return std::make_unique<SnappyStream>(file, progress, from);
}

bool mayBeSnappyStream(const File& file)
{
    return storedBlockSize(file.head().substr(0, blockHeadBytes), std::max<std::uint64_t>(file.size(), MiB))
        .has_value();
}

} // namespace tensorscope
