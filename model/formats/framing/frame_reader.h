#pragma once

#include "model/formats/framing/frame.h"
#include "model/formats/framing/stream_window.h"
#include "model/io/progress.h"

namespace tensorscope {

/// Divides a stream into frames, and finds the next one after damage.
///
/// Where it puts the boundaries does not depend on whether payloads are checked later, so a quick count and a full
/// scan number records alike.
class FrameReader {
public:
    enum class Found : std::uint8_t {
        Frame,
        DamagedFrame,   ///< Exactly one, whose end is known.
        DamagedStretch, ///< Of any number of frames.
        CutEnd,         ///< The stream ends inside a frame.
        End,
    };

    FrameReader(std::unique_ptr<ByteStream> stream, std::uint64_t offset, Framing framing);

    Found next();
    /// After a Frame. It points into window().buffer(), and has not been checked.
    std::string_view payload() const { return m_payload; }
    /// After damage.
    const std::string& cause() const { return m_cause; }

    /// Where the next frame starts.
    std::uint64_t offset() const { return m_offset; }
    /// Moves to the first bytes before `end` that look like a Checked frame's header, or else as far as it can.
    bool findHeader(std::uint64_t end);

    StreamWindow& window() { return m_window; }
    ByteStream& stream() const { return m_window.stream(); }

private:
    Found nextChecked();
    Found nextBare();
    Found wholeFile();
    Found passBadHeader(std::string_view header);
    Found passBadFrame(std::uint64_t length);
    bool isFollowedByRecord(std::uint64_t length) const;

    bool couldHold(std::uint64_t offset, std::uint64_t length) const;
    std::string_view wholeFrame(std::uint64_t length);
    bool endsAtBoundary(std::string_view frame, std::uint64_t length);
    bool findIntactFrame();

    StreamWindow m_window;
    std::uint64_t m_offset;
    Framing m_framing;

    std::optional<std::uint64_t> m_knownHeader;
    std::string_view m_payload;
    std::string m_cause;
};

} // namespace tensorscope
