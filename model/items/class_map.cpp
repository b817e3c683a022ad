#include "model/items/class_map.h"

#include "model/analysis/content/raster.h"
#include "model/data/numbers.h"
#include "model/formats/content/content_kind.h"
#include "model/items/picture.h"

#include <ranges>

namespace tensorscope {
namespace {

using Reading = std::expected<ClassMap, std::string>;

Reading mapOfRaster(const Raster& raster)
{
    if (raster.channels != 1)
        return std::unexpected(fmt::format("has {} channels, where a mask has one", raster.channels));
    ClassMap map{QSize(static_cast<int>(raster.width), static_cast<int>(raster.height))};
    map.ids.reserve(raster.array.values.size);
    bool areWhole = true;
    forEachBlock<double>(raster.array.values, [&](std::span<const double> block) {
        for (const double value : block) {
            const bool isClass = value >= 0 && value <= 0xffffffffU; // The others stand for no data.
            areWhole &= !isClass || value == std::floor(value);
            map.ids.push_back(isClass ? static_cast<std::uint32_t>(value) : 0);
        }
    });
    if (!areWhole)
        return std::unexpected("has fractions, which are no classes");
    return map;
}

Reading mapOfOneMask(const Array& mask, const ColumnHint* hint)
{
    if (mask.dtype() != DType::String) {
        const std::optional<Raster> raster = Raster::of(mask, hint);
        return raster ? mapOfRaster(*raster) : std::unexpected("is no picture");
    }
    const std::string_view bytes = mask.values.strings().front();
    if (mediaContent(bytes).name == "JPEG")
        return std::unexpected("is a JPEG, which does not keep the numbers of classes");
    const std::optional<Array> pixels = pixelValuesOf(bytes);
    if (!pixels)
        return std::unexpected("cannot be drawn: " + decodePicture(bytes, {1, 1}).fault);
    return mapOfRaster({*pixels, pixels->layout.shape[0], pixels->layout.shape[1]}).transform([&](ClassMap map) {
        map.isInColours = pixels->dtype() == DType::UInt32;
        return map;
    });
}

/// Its rows are masks if they are pictures, or if the first axis is not one of a raster's sides.
bool isStackOfMasks(const Array& cell)
{
    const Shape& shape = cell.layout.shape;
    if (cell.dtype() == DType::String)
        return cell.values.size > 1;
    return shape.size() == 4 || (shape.size() == 3 && shape[2] > 4);
}

} // namespace

QColor colourOfClass(std::uint64_t id)
{
    // The first seven are those of Okabe and Ito, which colour-blind people can tell apart.
    constexpr std::array<QRgb, 21> first = {0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0xcc79a7, 0xd55e00, 0x0072b2,
                                            0x8e44ad, 0x8fd14f, 0x8c510a, 0x7fffd4, 0xb2182b, 0xc9b3ff, 0x5a6e00,
                                            0xffb59e, 0x2b2bd9, 0xd9c58b, 0x00626b, 0xff7f50, 0x9aa5b1, 0x5e1a4d};
    if (id < first.size())
        return first.at(id);
    if (id == 255) // By custom it is what is to be ignored, or else the only class.
        return 0xff5ec4;
    const double hue = std::fmod(0.1 + static_cast<double>(id % 1000) * 0.381966, 1);
    return QColor::fromHslF(static_cast<float>(hue), 0.8F, id % 2 == 0 ? 0.42F : 0.66F);
}

Reading ClassMap::ofClasses(const Array& cell, const ColumnHint* hint)
{
    Reading map = mapOfOneMask(cell, hint);
    if (map && map->census(mostClasses).size() > mostClasses)
        return std::unexpected(fmt::format("has more than {} different values, too many for classes", mostClasses));
    return map;
}

Reading ClassMap::ofInstances(const Array& cell, const ColumnHint* hint)
{
    constexpr std::size_t mostMasks = 1000;
    if (!isStackOfMasks(cell)) {
        return mapOfOneMask(cell, hint).transform([](ClassMap map) {
            if (const auto counts = map.census(2); counts.size() <= 2 && counts.rbegin()->first == 255)
                std::ranges::replace(map.ids, 255, 1);
            return map;
        });
    }
    const ColumnHint ofOne{.isRaster = true};
    ClassMap all;
    for (std::uint32_t object = 1; object <= std::min(cell.rowCount(), mostMasks); ++object) {
        const Array row = cell.row(object - 1);
        if (row.values.size == 0 || (row.dtype() == DType::String && row.values.strings().front().empty()))
            continue;
        const Reading mask = mapOfOneMask(row, &ofOne);
        if (!mask)
            return mask;
        if (all.ids.empty())
            all = {mask->size, std::vector<std::uint32_t>(mask->ids.size())};
        if (mask->size != all.size)
            return std::unexpected("has masks of different sizes");
        for (std::size_t pixel = 0; pixel < all.ids.size(); ++pixel)
            all.ids[pixel] = mask->ids[pixel] != 0 ? object : all.ids[pixel];
    }
    return all.ids.empty() ? Reading(std::unexpect, "has only empty masks") : all;
}

std::uint32_t ClassMap::at(QPointF place) const
{
    const auto x = std::clamp<std::int64_t>(static_cast<std::int64_t>(place.x() * size.width()), 0, size.width() - 1);
    const auto y = std::clamp<std::int64_t>(static_cast<std::int64_t>(place.y() * size.height()), 0, size.height() - 1);
    return ids[y * size.width() + x];
}

std::map<std::uint32_t, std::uint64_t> ClassMap::census(std::size_t most) const
{
    std::map<std::uint32_t, std::uint64_t> counts;
    for (const auto run : ids | std::views::chunk_by(std::equal_to())) {
        counts[run.front()] += run.size();
        if (counts.size() > most)
            break;
    }
    return counts;
}

QColor ClassMap::colourOf(std::uint32_t id) const
{
    return isInColours ? QColor(id) : colourOfClass(id);
}

std::string ClassMap::nameOf(std::uint32_t id, const IdNames* names) const
{
    if (isInColours)
        return fmt::format("#{:06x}", id);
    const std::string* name = names ? names->find(id) : nullptr;
    return name ? fmt::format("{} ({})", *name, id) : std::to_string(id);
}

QImage ClassMap::colours(QSize drawn, int innerAlpha) const
{
    const auto idAt = [&](int x, int y) { return at({(x + 0.5) / drawn.width(), (y + 0.5) / drawn.height()}); };
    const int edge = std::max(1, drawn.width() / 300);
    QImage image(drawn, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    std::uint32_t lastId = 0;
    QRgb colour = 0;
    for (int y = 0; y < drawn.height(); ++y) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < drawn.width(); ++x) {
            const std::uint32_t id = idAt(x, y);
            if (id == 0)
                continue;
            if (id != lastId)
                colour = colourOf(id).rgb();
            lastId = id;
            const bool isInside = innerAlpha < 255 && idAt(x - edge, y) == id && idAt(x + edge, y) == id &&
                                  idAt(x, y - edge) == id && idAt(x, y + edge) == id;
            line[x] = isInside ? qPremultiply(qRgba(qRed(colour), qGreen(colour), qBlue(colour), innerAlpha)) : colour;
        }
    }
    return image;
}

} // namespace tensorscope
