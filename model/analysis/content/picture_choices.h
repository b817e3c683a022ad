#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tensorscope {

/// In place of a column: that there is none, whatever the names suggest.
inline constexpr std::string_view noColumn = "none";

/// Which values of a raster are black and which are white.
struct RasterStretch {
    enum class Mode : std::uint8_t {
        Automatic, ///< Ordinary pixels stay as they are, and other values go by their percentiles.
        Percentiles,
        Extremes,
        ByHand,
    };

    Mode mode = Mode::Automatic;
    double low = 0; ///< These two by hand only.
    double high = 1;

    /// "automatic", "percentiles", "extremes" or "LOW:HIGH". Throws Error.
    static RasterStretch parse(const std::string& text);
    std::string text() const;
    bool operator==(const RasterStretch&) const = default;
};

/// The value that stands for pixels without data, if any does.
struct NoData {
    std::optional<double> value;

    /// A number or "none". Throws Error.
    static NoData parse(const std::string& text);
    std::string text() const;
    bool operator==(const NoData&) const = default;
};

/// How the user wants pictures drawn. Whatever is empty goes by the data.
struct PictureChoices {
    std::string classMask;
    std::string instanceMasks;
    std::vector<std::string> keypoints; ///< One column of pairs or triples, or those of x, y and perhaps visibility.
    std::vector<std::string> hiddenLayers;
    std::optional<std::uint64_t> opacity; ///< Of masks, in percent.
    std::vector<std::string> bands;       ///< Red, green and blue: each a column, or a channel as in "image[3]".
    RasterStretch stretch;
    std::optional<NoData> noData;

    bool operator==(const PictureChoices&) const = default;
};

} // namespace tensorscope
