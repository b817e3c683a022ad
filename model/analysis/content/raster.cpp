#include "model/analysis/content/raster.h"

#include "model/data/numbers.h"
#include "model/formats/content/content_kind.h"
#include "modules/pictures/picture_decoders.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::int64_t mostChannels = 512;

std::optional<Raster> rasterOfFrame(const Array& array, bool isKnownAsOne)
{
    const Shape& shape = array.layout.shape;
    const auto areSides = [](std::int64_t height, std::int64_t width, std::int64_t least) {
        return height >= least && width >= least && height * width <= maxPicturePixels;
    };
    if (shape.size() == 2 && (isKnownAsOne || array.dtype() == DType::UInt8) && areSides(shape[0], shape[1], 4))
        return Raster{array, shape[0], shape[1]};
    if (shape.size() != 3 || array.values.size == 0)
        return std::nullopt;
    const bool hasUsualChannels = shape[2] == 1 || shape[2] == 3 || shape[2] == 4;
    if (!isKnownAsOne && shape[0] <= 16 && areSides(shape[1], shape[2], 28))
        return Raster{array, shape[1], shape[2], shape[0], true};
    const bool hasBands = isKnownAsOne ? shape[2] <= mostChannels : shape[2] <= 16 && areSides(shape[0], shape[1], 28);
    if ((hasUsualChannels || hasBands) && areSides(shape[0], shape[1], 4))
        return Raster{array, shape[0], shape[1], shape[2]};
    return std::nullopt;
}

float percentileOf(std::vector<float>& values, double share)
{
    const auto place = values.begin() + std::llround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

} // namespace

std::optional<Raster> Raster::of(const Array& cell, const ColumnHint* hint)
{
    if (!isNumeric(cell.dtype()) || !cell.layout.splits.empty() || cell.values.size < 16)
        return std::nullopt;
    const Array array = withHint(cell, hint);
    const bool isKnownAsOne = hint && hint->isRaster;
    if (array.layout.shape.size() != 4 && !(hint && hint->isSequence))
        return rasterOfFrame(array, isKnownAsOne);
    const std::optional<Raster> first = rasterOfFrame(array.row(0), isKnownAsOne);
    const bool isFrame =
        first && (isKnownAsOne || array.dtype() == DType::UInt8 || std::min(first->height, first->width) >= 16);
    return isFrame ? first : std::nullopt;
}

std::vector<float> Raster::channel(std::int64_t index) const
{
    std::vector<float> values(height * width);
    if (areChannelsFirst || channels == 1) {
        convertNumbers(array.values.slice(index * values.size(), values.size()), values.data());
        return values;
    }
    std::vector<float> line(width * channels);
    for (std::int64_t y = 0; y < height; ++y) {
        convertNumbers(array.values.slice(y * line.size(), line.size()), line.data());
        for (std::int64_t x = 0; x < width; ++x)
            values[y * width + x] = line[x * channels + index];
    }
    return values;
}

Number Raster::at(std::int64_t x, std::int64_t y, std::int64_t index) const
{
    const std::int64_t pixel = y * width + x;
    return numberAt(array.values, areChannelsFirst ? index * height * width + pixel : pixel * channels + index);
}

std::vector<Raster> byteFramesOf(const Array& cell, const ColumnHint* hint)
{
    std::optional<Raster> frame = cell.dtype() == DType::UInt8 ? Raster::of(cell, hint) : std::nullopt;
    if (!frame || std::min(frame->width, frame->height) < 16 ||
        (frame->array.layout.shape.size() == 2 && !(hint && hint->isRaster)))
        return {};
    std::vector<Raster> frames;
    const std::size_t size = frame->array.values.size;
    for (std::size_t first = 0; first < cell.values.size; first += size) {
        frame->array.values = cell.values.slice(first, size);
        frames.push_back(*frame);
    }
    return frames;
}

bool holdsPicture(const Array& cell, const ColumnHint* hint)
{
    if (cell.dtype() != DType::String)
        return Raster::of(cell, hint).has_value();
    return cell.values.size > 0 && mediaContent(cell.values.strings().front()).kind == Content::Kind::Picture;
}

std::vector<Band> bandsOf(const std::string& column, const Raster& raster)
{
    std::vector<Band> bands;
    bands.reserve(raster.channels);
    for (std::int64_t channel = 0; channel < raster.channels; ++channel)
        bands.push_back(
            {raster.channels == 1 ? column : fmt::format("{}[{}]", column, channel), column, raster, channel});
    return bands;
}

std::string columnOfBand(const std::string& name)
{
    return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

std::optional<Band> findBand(const std::string& name, const CellLookup& cellOf, const ColumnHints& hints)
{
    for (const std::string& column : {name, columnOfBand(name)}) {
        const std::optional<Array> cell = cellOf(column);
        const std::optional<Raster> raster = cell ? Raster::of(*cell, hintFor(hints, column)) : std::nullopt;
        for (Band& band : raster ? bandsOf(column, *raster) : std::vector<Band>()) {
            if (band.name == name)
                return std::move(band);
        }
    }
    return std::nullopt;
}

bool areOfSeveralColumns(const std::vector<std::string>& bands)
{
    return bands.size() >= 3 && columnOfBand(bands.front()) != columnOfBand(bands.back());
}

std::vector<std::string> likeliestColours(const std::vector<std::string>& bands)
{
    // Sentinel-2 and Landsat 8 and 9 number their bands alike.
    using Names = std::array<const char*, 3>;
    for (const Names& names : {Names{"r|red", "g|green", "b|blue"}, Names{"b0?4", "b0?3", "b0?2"}}) {
        std::vector<std::string> colours;
        for (const char* name : names) {
            const RE2 pattern(fmt::format("(?i)(.*[/_])?({})", name), RE2::Latin1);
            const auto isSoCalled = [&pattern](const std::string& band) { return RE2::FullMatch(band, pattern); };
            if (const auto found = std::ranges::find_if(bands, isSoCalled); found != bands.end())
                colours.push_back(*found);
        }
        if (colours.size() == 3)
            return colours;
    }
    return bands.size() < 3 ? std::vector<std::string>() : std::vector(bands.begin(), bands.begin() + 3);
}

std::optional<double> guessNoData(std::span<const float> values)
{
    float least = std::numeric_limits<float>::infinity();
    for (const float value : values)
        least = std::isfinite(value) ? std::min(least, value) : least;
    constexpr std::array customary = {-999.0F, -9999.0F, -32767.0F, -32768.0F, -99999.0F, -999999.0F, -0x1p31F};
    const bool isOne = least < -1e38F || std::ranges::count(customary, least) > 0;
    return isOne ? std::optional<double>(least) : std::nullopt;
}

Levels levelsOf(std::span<const float> values, const RasterStretch& stretch)
{
    if (stretch.mode == RasterStretch::Mode::ByHand)
        return {stretch.low, stretch.high};
    std::vector<float> finite;
    finite.reserve(values.size());
    std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
    if (finite.empty())
        return {};
    if (stretch.mode != RasterStretch::Mode::Extremes) {
        const Levels bulk{percentileOf(finite, 0.02), percentileOf(finite, 0.98)};
        if (bulk.low < bulk.high) // Otherwise the few other pixels are all that there is to see.
            return bulk;
    }
    const auto [low, high] = std::ranges::minmax(finite);
    return {low, high};
}

} // namespace tensorscope
