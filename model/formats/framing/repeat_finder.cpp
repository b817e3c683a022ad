#include "model/formats/framing/repeat_finder.h"

namespace tensorscope {

bool RepeatFinder::isRepeat(std::span<const std::string_view> frames, FileStretch place)
{
    constexpr std::uint64_t deflateReach = 32 * KiB;
    for (; !m_recent.empty() && m_recent.front().end + deflateReach < place.begin; m_recent.pop_front()) {
        const auto count = m_counts.find(m_recent.front().checksum);
        if (--count->second == 0)
            m_counts.erase(count);
    }
    bool isFound = false;
    for (const std::string_view frame : frames) {
        const auto checksum = load<std::uint32_t>(frame.data() + frame.size());
        const bool wasSeen = ++m_counts[checksum] > 1;
        isFound |= wasSeen && frame.size() <= deflateReach;
        m_recent.push_back({place.end, checksum});
    }
    return isFound;
}

} // namespace tensorscope
