#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tensorscope {

inline constexpr std::int64_t maxPicturePixels = 256'000'000;

/// What decoding a picture has shown.
struct PictureTrial {
    enum class Outcome : std::uint8_t { Decoded, CutShort, Undecodable, TooLarge };

    Outcome outcome = Outcome::Undecodable;
    std::int64_t width = 0;
    std::int64_t height = 0;
    /// Set where a JPEG or a PNG is one colour all over: how light that is, from 0 to 255.
    std::optional<int> blankLevel;

    bool isTooLarge() const { return width > 0 && height > maxPicturePixels / width; }
};

enum class TrialDepth : std::uint8_t { Header, Pixels };

/// Decodes pictures without keeping them, by the libraries that TensorFlow uses, and writes PNG. All are thread-safe.
struct PictureDecoders {
    static constexpr std::string_view moduleName = "pictures";
    using Decode = PictureTrial (*)(std::string_view bytes, TrialDepth depth);

    Decode jpeg;
    Decode png;
    Decode gif;
    Decode webp;
    Decode tiff;
    /// Rows of bytes in 1, 3 or 4 channels. Empty if that fails.
    std::string (*encodePng)(std::string_view pixels, std::uint32_t width, std::uint32_t height);
};

} // namespace tensorscope
