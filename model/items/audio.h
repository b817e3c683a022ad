#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace tensorscope {

struct Audio {
    int sampleRate = 0;
    int channels = 0;
    std::vector<float> samples; ///< Channels interleaved, from -1 to 1.
    bool isWhole = true;        ///< False if it was too long, and only the start was decoded.

    double seconds() const { return static_cast<double>(samples.size()) / channels / sampleRate; }
};

/// WAV, FLAC, Ogg, AIFF or MP3; nothing if it cannot be decoded.
std::optional<Audio> decodeAudio(std::string_view bytes);

} // namespace tensorscope
