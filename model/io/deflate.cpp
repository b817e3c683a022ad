#include "model/io/deflate.h"

#include "model/io/error.h"

#include <isa-l.h>

#include <array>

namespace tensorscope {
namespace {

constexpr std::string_view gzipMagic = "\x1f\x8b\x08";
constexpr std::size_t inputBytes = 128 * KiB;

std::uint8_t* asIsalBytes(const char* bytes)
{
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes));
}

/// ISA-L keeps its whole state, the window included, in one plain struct. A copy of that is a restart point, so
/// seeking needs no second, slower inflater.
class InflateStream final : public ByteStream {
public:
    InflateStream(const File& file, Codec codec, const Progress& progress, const RestartPoint& from)
        : ByteStream(file, progress, from), m_codec(codec)
    {
        if (from.state.size() == sizeof m_state + sizeof m_memberPosition) {
            m_memberPosition = load<std::uint64_t>(&from.state[sizeof m_state]);
            std::memcpy(&m_state, from.state.data(), sizeof m_state);
            m_state.avail_in = 0;
            m_inMember = true;
        }
    }

    std::size_t read(std::span<char> out) override
    {
        std::size_t done = 0;
        while (done < out.size() && (!m_salvaged.empty() || m_inMember || beginMember())) {
            const std::span rest = out.subspan(done, std::min(out.size() - done, GiB));
            done += m_salvaged.empty() ? inflate(rest) : takeSalvaged(rest);
        }
        return done;
    }

    RestartPoint restartPoint() const override
    {
        return {m_position + m_salvaged.size(), m_storedPosition,
                m_inMember ? std::string(bytesOf(m_state)).append(bytesOf(m_memberPosition)) : std::string()};
    }

    std::uint64_t uncheckedFrom() const override { return m_inMember ? m_memberPosition : m_position; }

private:
    void fault(std::string_view what, std::optional<std::uint64_t> doubtfulFrom = std::nullopt)
    {
        m_faults.push_back(
            {m_position + m_salvaged.size(), fmt::format("the {} stream {}", codecName(m_codec), what), doubtfulFrom});
    }

    /// A stream also runs out if damage has hidden its end. Gzip's last four bytes then still give about its size.
    std::optional<std::uint64_t> doubtAtCut() const
    {
        constexpr std::uint32_t nearEnd = 4 * KiB; // More than a trailer that is taken for data can stand for.
        if (m_codec != Codec::Gzip)
            return std::max(m_memberPosition, m_position - std::min<std::uint64_t>(m_position, nearEnd));
        const Buffer last = m_file.read(m_file.size() - std::min<std::uint64_t>(m_file.size(), 4), 4, progress());
        const std::uint32_t stated = last.size() == 4 ? load<std::uint32_t>(last.data()) : 0;
        const std::uint32_t excess = static_cast<std::uint32_t>(m_position - m_memberPosition) - stated;
        const bool isWholeFile = stated > 0 && excess + 16 * nearEnd < 32 * nearEnd;
        return isWholeFile ? std::optional(m_memberPosition) : std::nullopt;
    }

    bool beginMember()
    {
        if (m_storedPosition >= m_file.size())
            return false;
        // A whole header must be in the first piece of input: ISA-L misreads one that arrives in parts.
        if (m_state.avail_in < 4 * KiB)
            loadInput();
        if (deflateWrapper({reinterpret_cast<const char*>(m_state.next_in), m_state.avail_in}) != m_codec) {
            fault(fmt::format("is followed by other bytes, from byte {} of the file", m_storedPosition));
            skipToNextMember();
            if (m_storedPosition >= m_file.size())
                return false;
        }
        std::uint8_t* const input = m_state.next_in;
        const std::uint32_t available = m_state.avail_in;
        isal_inflate_init(&m_state);
        m_state.crc_flag = m_codec == Codec::Gzip ? ISAL_GZIP : ISAL_ZLIB;
        m_state.next_in = input;
        m_state.avail_in = available;
        m_memberStart = m_storedPosition;
        m_memberPosition = m_position;
        m_inMember = true;
        return true;
    }

    void loadInput()
    {
        // The first piece is small, because recognising a file needs no more.
        m_input = m_file.read(m_storedPosition, m_storedPosition == 0 ? 16 * KiB : inputBytes, progress());
        m_state.next_in = asIsalBytes(m_input.data());
        m_state.avail_in = static_cast<std::uint32_t>(m_input.size());
    }

    std::size_t inflate(std::span<char> out)
    {
        if (m_state.avail_in == 0)
            loadInput();
        const std::uint32_t available = m_state.avail_in;
        m_state.next_out = asIsalBytes(out.data());
        m_state.avail_out = static_cast<std::uint32_t>(out.size());
        const int result = isal_inflate(&m_state);
        const std::size_t produced = out.size() - std::min<std::size_t>(m_state.avail_out, out.size());
        m_position += produced;
        m_storedPosition += available - std::min(m_state.avail_in, available);

        if (result == ISAL_INCORRECT_CHECKSUM) {
            fault("does not match its own checksum", m_memberPosition);
            skipToNextMember();
        } else if (result != ISAL_DECOMP_OK) {
            // What was decoded but did not fit must still come out, or positions would depend on the sizes of reads.
            m_salvaged.assign(&m_state.tmp_out_buffer[m_state.tmp_out_processed],
                              &m_state.tmp_out_buffer[m_state.tmp_out_valid]);
            fault(fmt::format("is corrupt near byte {} of the file", m_storedPosition), m_memberPosition);
            skipToNextMember();
        } else if (m_state.block_state == ISAL_BLOCK_FINISH) {
            m_inMember = false;
            returnUnusedInput();
        } else if (available == 0 && produced == 0) {
            fault("is cut short", doubtAtCut());
            m_inMember = false;
        }
        return produced;
    }

    /// ISA-L takes eight bytes at a time, which may reach past the four of a zlib trailer and into the next stream.
    void returnUnusedInput()
    {
        if (m_state.read_in_length < 8)
            return;
        m_storedPosition -= m_state.read_in_length / 8;
        m_state.avail_in = 0;
    }

    std::size_t takeSalvaged(std::span<char> out)
    {
        const std::size_t count = m_salvaged.copy(out.data(), out.size());
        m_salvaged.erase(0, count);
        m_position += count;
        return count;
    }

    /// Deflate cannot be entered in the middle, but a later gzip member can be found by its header.
    void skipToNextMember()
    {
        // After a fault ISA-L may claim to have consumed nothing, and the same member must not be found again.
        if (m_inMember)
            m_storedPosition = std::max(m_storedPosition, m_memberStart + 1);
        m_inMember = false;
        while (m_codec == Codec::Gzip && m_storedPosition + gzipMagic.size() <= m_file.size()) {
            loadInput();
            const std::size_t found = m_input.view().find(gzipMagic);
            if (found != std::string_view::npos) {
                m_storedPosition += found;
                loadInput();
                return;
            }
            m_storedPosition += m_input.size() - (gzipMagic.size() - 1);
        }
        m_storedPosition = m_file.size();
    }

    Codec m_codec;
    inflate_state m_state = {};
    Buffer m_input;
    std::string m_salvaged;
    std::uint64_t m_memberStart = 0;    ///< In the file.
    std::uint64_t m_memberPosition = 0; ///< The same in the decoded bytes.
    bool m_inMember = false;
};

} // namespace

Codec deflateWrapper(std::string_view bytes)
{
    if (bytes.starts_with(gzipMagic))
        return Codec::Gzip;
    if (bytes.size() < 2)
        return Codec::None;
    const unsigned header = static_cast<std::uint8_t>(bytes[0]) * 256U + static_cast<std::uint8_t>(bytes[1]);
    return (header & 0x8f00) == 0x0800 && header % 31 == 0 ? Codec::Zlib : Codec::None;
}

std::unique_ptr<ByteStream> openInflateStream(const File& file, Codec codec, const Progress& progress,
                                              const RestartPoint& from)
{
    return std::make_unique<InflateStream>(file, codec, progress, from);
}

std::string inflateStateVersion()
{
    return fmt::format("{} {}", ISAL_VERSION, sizeof(inflate_state));
}

} // namespace tensorscope
