#include "model/formats/framing/frame_reader.h"

#include "model/data/text.h"

namespace tensorscope {
namespace {

constexpr std::size_t frameOverhead = frameHeaderBytes + frameTrailerBytes;
constexpr std::uint64_t noLimit = ~std::uint64_t{0};

/// The first place in `bytes` with a whole header whose length is less than 4 GiB.
std::size_t firstHeaderIn(std::string_view bytes)
{
    constexpr std::uint32_t crcOfZeroLength = 0x07980329;
    for (std::size_t i = 0; i + frameHeaderBytes <= bytes.size(); ++i) {
        // The upper half of such a length is zero, and memchr passes over most data at full speed.
        if (bytes[i + 7] != 0) {
            i = bytes.find('\0', i + 7) - 7;
            if (i > bytes.size() - frameHeaderBytes)
                break;
        }
        const auto length = load<std::uint64_t>(&bytes[i]);
        if (length == 0 ? load<std::uint32_t>(&bytes[i + 8]) == crcOfZeroLength
                        : length >> 32 == 0 && isFrameHeader(&bytes[i]))
            return i;
    }
    return std::string_view::npos;
}

/// The length that a header had before one bit of that length flipped.
std::optional<std::uint64_t> repairedLength(std::string_view header)
{
    std::string candidate(header.substr(0, frameHeaderBytes));
    for (int bit = 0; bit < 64; ++bit) {
        const std::uint64_t length = load<std::uint64_t>(header.data()) ^ (std::uint64_t{1} << bit);
        std::memcpy(candidate.data(), &length, sizeof length);
        if (isFrameHeader(candidate.data()))
            return length;
    }
    return std::nullopt;
}

} // namespace

FrameReader::FrameReader(std::unique_ptr<ByteStream> stream, std::uint64_t offset, Framing framing)
    : m_window(std::move(stream)), m_offset(offset), m_framing(framing)
{
}

FrameReader::Found FrameReader::next()
{
    if (m_framing == Framing::Checked) [[likely]]
        return nextChecked();
    return m_framing == Framing::Bare ? nextBare() : wholeFile();
}

FrameReader::Found FrameReader::nextChecked()
{
    const std::string_view header = m_window.from(m_offset, frameHeaderBytes);
    if (header.empty())
        return Found::End;
    if (header.size() < frameHeaderBytes) {
        m_cause = fmt::format("the file is cut short, {} into a record's header", counted(header.size(), "byte"));
        m_offset += header.size();
        return Found::CutEnd;
    }
    if (m_knownHeader != m_offset && !isFrameHeader(header.data()))
        return passBadHeader(header);

    const auto length = load<std::uint64_t>(header.data());
    const std::string_view frame = wholeFrame(length);
    if (frame.empty())
        return passBadFrame(length);
    m_payload = frame.substr(frameHeaderBytes, length);
    if (!endsAtBoundary(frame, length) && !payloadIsIntact(m_payload))
        return passBadFrame(length);
    m_offset += length + frameOverhead;
    return Found::Frame;
}

FrameReader::Found FrameReader::passBadHeader(std::string_view header)
{
    constexpr std::uint64_t largestUncheckedLength = 256 * MiB;
    const auto stated = load<std::uint64_t>(header.data());
    const bool isZeroed = header.find_first_not_of('\0') >= frameHeaderBytes;
    const std::optional<std::uint64_t> repaired = repairedLength(header);
    const std::uint64_t length = repaired.value_or(stated);
    if (!isZeroed && (repaired || stated <= largestUncheckedLength)) {
        const std::string_view frame = wholeFrame(length);
        if (!frame.empty() &&
            (endsAtBoundary(frame, length) || payloadIsIntact(frame.substr(frameHeaderBytes, length)))) {
            m_cause = "the record's length does not match its checksum";
            m_offset += length + frameOverhead;
            return Found::DamagedFrame;
        }
    }
    const std::uint64_t start = m_offset;
    const bool goesOn = findIntactFrame();
    m_cause = fmt::format("{}{} {}, not a record", goesOn ? "" : "the file ends with ",
                          counted(m_offset - start, "byte"), isZeroed ? "that start with zeros" : "of junk");
    return Found::DamagedStretch;
}

/// Looks without moving, which only a plain file allows.
bool FrameReader::isFollowedByRecord(std::uint64_t length) const
{
    const ByteStream& stream = m_window.stream();
    const std::optional<std::uint64_t> size = stream.size();
    if (!size || length > *size || m_offset + length + frameOverhead > *size)
        return false;
    const Buffer after = stream.file().read(m_offset + length + frameOverhead, frameHeaderBytes, stream.progress());
    return after.empty() || (after.size() == frameHeaderBytes && isFrameHeader(after.data()));
}

FrameReader::Found FrameReader::passBadFrame(std::uint64_t length)
{
    if (length > maxRecordBytes) {
        m_cause = fmt::format("the record claims {}, past the limit of 2 GiB", counted(length, "byte"));
        if (isFollowedByRecord(length)) {
            m_offset += length + frameOverhead;
            return Found::DamagedFrame;
        }
        findIntactFrame();
        return Found::DamagedStretch;
    }
    const std::uint64_t start = m_offset;
    const bool goesOn = findIntactFrame();
    const std::uint64_t passed = m_offset - start;
    if (passed >= length + frameOverhead) {
        m_cause = fmt::format("the record does not match its checksum, and {} after it cannot be read",
                              counted(passed - length - frameOverhead, "byte"));
    } else if (goesOn) {
        m_cause = fmt::format("the record breaks off after {} of its {} and another starts, as when a writer restarts",
                              grouped(passed), counted(length + frameOverhead, "byte"));
    } else {
        m_cause = fmt::format("the file is cut short, after {} of the record's {}", grouped(passed),
                              counted(length + frameOverhead, "byte"));
        return Found::CutEnd;
    }
    return Found::DamagedStretch;
}

FrameReader::Found FrameReader::nextBare()
{
    constexpr std::size_t headerBytes = sizeof(std::uint64_t);
    std::string_view frame = m_window.from(m_offset, headerBytes);
    if (frame.empty())
        return Found::End;
    const std::uint64_t length = frame.size() < headerBytes ? 0 : load<std::uint64_t>(frame.data());
    if (length <= maxRecordBytes && frame.size() >= headerBytes) {
        frame = m_window.from(m_offset, headerBytes + length);
        if (frame.size() >= headerBytes + length) {
            m_payload = frame.substr(headerBytes, length);
            m_offset += headerBytes + length;
            return Found::Frame;
        }
    }
    for (; !frame.empty(); frame = m_window.from(m_offset, MiB)) {
        m_window.stream().progress().throwIfCancelled();
        m_offset += frame.size();
    }
    if (length > maxRecordBytes) {
        m_cause = "a length is wrong, and this format has no checksums by which to find the records after it";
        return Found::DamagedStretch;
    }
    m_cause = "the file is cut short, or a length is wrong";
    return Found::CutEnd;
}

FrameReader::Found FrameReader::wholeFile()
{
    if (m_offset > 0)
        return Found::End;
    m_payload = m_window.from(0, maxRecordBytes);
    m_offset = m_payload.size() + 1;
    return Found::Frame;
}

bool FrameReader::couldHold(std::uint64_t offset, std::uint64_t length) const
{
    return length <= maxRecordBytes && offset + length + frameOverhead <= m_window.stream().size().value_or(noLimit);
}

/// The frame at m_offset and what follows, the next header included; empty if it is not all there.
std::string_view FrameReader::wholeFrame(std::uint64_t length)
{
    std::string_view frame = m_window.from(m_offset, 0);
    if (length > frame.size() && !couldHold(m_offset, length))
        return {};
    frame = m_window.from(m_offset, length + frameOverhead + frameHeaderBytes);
    return frame.size() < length + frameOverhead ? std::string_view() : frame;
}

bool FrameReader::endsAtBoundary(std::string_view frame, std::uint64_t length)
{
    const std::string_view after = frame.substr(length + frameOverhead);
    if (after.size() < frameHeaderBytes || !isFrameHeader(after.data()))
        return after.empty();
    m_knownHeader = m_offset + length + frameOverhead;
    return true;
}

bool FrameReader::findHeader(std::uint64_t end)
{
    while (m_offset < end) {
        m_window.stream().progress().throwIfCancelled();
        std::string_view bytes = m_window.from(m_offset, 0);
        if (bytes.size() < frameHeaderBytes)
            bytes = m_window.from(m_offset, 256 * KiB);
        if (bytes.size() < frameHeaderBytes) {
            m_offset += bytes.size();
            return false;
        }
        const std::uint64_t candidates = std::min<std::uint64_t>(bytes.size() - frameHeaderBytes + 1, end - m_offset);
        const std::size_t found = firstHeaderIn(bytes.substr(0, candidates + frameHeaderBytes - 1));
        m_offset += std::min<std::uint64_t>(found, candidates);
        if (found != std::string_view::npos)
            return true;
    }
    return false;
}

/// Moves past m_offset to the next frame that is intact in every way, or to the end of the stream.
bool FrameReader::findIntactFrame()
{
    for (++m_offset; findHeader(noLimit); ++m_offset) {
        const auto length = load<std::uint64_t>(m_window.from(m_offset, frameHeaderBytes).data());
        const std::string_view frame = wholeFrame(length);
        if (!frame.empty() && payloadIsIntact(frame.substr(frameHeaderBytes, length)))
            return true;
    }
    return false;
}

} // namespace tensorscope
