#include "model/items/band_picture.h"

#include <ranges>

namespace tensorscope {
namespace {

using Planes = std::vector<std::vector<float>>;

/// Turns those pixels into NaN.
std::optional<double> blankOutNoData(Planes& planes, const std::optional<NoData>& chosen)
{
    std::optional<double> met;
    for (std::vector<float>& plane : planes) {
        const std::optional<double> value = chosen ? chosen->value : guessNoData(plane);
        if (!value)
            continue;
        std::ranges::replace(plane, static_cast<float>(*value), std::nanf(""));
        met = value;
    }
    return met;
}

/// Those of an ordinary picture, if the values are within them: 0 to 255, or for colours in floats 0 to 1.
std::optional<Levels> ordinaryLevels(std::span<const Band> bands, const Planes& planes)
{
    const DType dtype = bands.front().raster.array.dtype();
    const Levels levels{0, isFloat(dtype) ? 1.0 : 255.0};
    const auto isOutside = [&levels](float value) { return value < levels.low || value > levels.high; };
    const bool isColour = bands.size() > 1 && bands.front().raster.channels <= 4;
    if ((dtype != DType::UInt8 && !isColour) || std::ranges::any_of(planes | std::views::join, isOutside))
        return std::nullopt;
    return levels;
}

QImage imageOfPlanes(const Planes& planes, std::span<const Levels> levels, QSize size)
{
    const auto levelAt = [&](std::size_t band, std::size_t pixel) {
        const auto [low, high] = levels[band];
        const double share = high > low ? (planes[band][pixel] - low) / (high - low) : std::clamp<double>(low, 0, 0.5);
        return static_cast<int>(std::clamp(share, 0.0, 1.0) * 255 + 0.5);
    };
    QImage image(size, QImage::Format_ARGB32);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t pixel = 0; pixel < planes.front().size(); ++pixel) {
        if (!std::ranges::all_of(planes,
                                 [pixel](const std::vector<float>& plane) { return std::isfinite(plane[pixel]); })) {
            pixels[pixel] = 0;
            continue;
        }
        const int red = levelAt(0, pixel);
        pixels[pixel] = planes.size() == 1 ? qRgb(red, red, red)
                                           : qRgba(red, levelAt(1, pixel), levelAt(2, pixel),
                                                   planes.size() == 4 ? levelAt(3, pixel) : 255);
    }
    return image;
}

} // namespace

BandPicture pictureOfBands(std::span<const Band> bands, const PictureChoices& choices, QSize bounds)
{
    Planes planes;
    for (const Band& band : bands)
        planes.push_back(band.raster.channel(band.channel));
    BandPicture result{.noData = blankOutNoData(planes, choices.noData)};

    const bool isOneCell =
        std::ranges::all_of(bands, [&](const Band& band) { return band.column == bands.front().column; });
    const bool goesByItself = choices.stretch.mode == RasterStretch::Mode::Automatic && isOneCell;
    const std::optional<Levels> ordinary = goesByItself ? ordinaryLevels(bands, planes) : std::nullopt;
    std::vector<Levels> levels;
    if (ordinary) {
        levels.assign(bands.size(), *ordinary);
    } else if (goesByItself && bands.front().raster.channels == 3) { // A photograph keeps the balance of its colours.
        levels.assign(bands.size(),
                      levelsOf(planes | std::views::join | std::ranges::to<std::vector>(), choices.stretch));
    } else {
        for (const std::vector<float>& plane : planes)
            levels.push_back(levelsOf(plane, choices.stretch));
    }

    const Raster& raster = bands.front().raster;
    const QSize size(static_cast<int>(raster.width), static_cast<int>(raster.height));
    const QImage image = imageOfPlanes(planes, levels, size);
    result.picture = {image.scaled(reducedTo(size, bounds), Qt::IgnoreAspectRatio, Qt::SmoothTransformation), size};
    if (!ordinary)
        result.levels = std::move(levels);
    return result;
}

} // namespace tensorscope
