#pragma once

#include "model/formats/framing/frame.h"

#include <absl/container/flat_hash_map.h>

#include <deque>

namespace tensorscope {

/// A corrupt back-reference in a deflate stream can repeat an earlier record whole, checksums and all. Nothing else
/// that it does gets past those checksums, so only a record that repeats one within deflate's reach is in doubt.
class RepeatFinder {
public:
    /// Takes the records of one stream in order. Each frame's checksum must follow it in memory.
    bool isRepeat(std::span<const std::string_view> frames, FileStretch place);

private:
    struct Seen {
        std::uint64_t end;
        std::uint32_t checksum;
    };

    std::deque<Seen> m_recent;
    absl::flat_hash_map<std::uint32_t, std::uint32_t> m_counts;
};

} // namespace tensorscope
