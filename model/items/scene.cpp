#include "model/items/scene.h"

#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/formats/content/content_kind.h"
#include "model/items/band_picture.h"
#include "model/loader/qt_text.h"

#include <QPainter>
#include <ranges>

namespace tensorscope {
namespace {

QString sizeText(QSize size)
{
    return QStringLiteral("%1 × %2").arg(size.width()).arg(size.height());
}

Scene faultyScene(std::string fault)
{
    const QString caption = shown(fault);
    return {.picture = {.fault = std::move(fault)}, .caption = caption};
}

Legend legendOf(const ClassMap& map, const IdNames* names)
{
    Legend legend;
    for (const auto& [id, pixels] : map.census(ClassMap::mostClasses)) {
        if (id != 0)
            legend[id] = {map.colourOf(id), shown(map.nameOf(id, names), 60)};
    }
    return legend;
}

QString stretchText(const BandPicture& drawn)
{
    QStringList ranges;
    for (const auto& [low, high] : drawn.levels)
        ranges << QObject::tr("%1 to %2").arg(qs(rounded(low)), qs(rounded(high)));
    if (ranges.count(ranges.value(0)) == ranges.size())
        ranges = ranges.mid(0, 1);
    QString text = ranges.isEmpty() ? QString() : QObject::tr(". Black to white: %1").arg(ranges.join(", "));
    if (drawn.noData)
        text += QObject::tr(". No data: %1").arg(QString::number(*drawn.noData, 'g', 7));
    return text;
}

Scene sceneOfBands(std::vector<Band> bands, const PictureChoices& choices, QSize bounds, std::string_view kind)
{
    const BandPicture drawn = pictureOfBands(bands, choices, bounds);
    return {.picture = drawn.picture,
            .caption = QStringLiteral("%1, %2%3").arg(qs(kind), sizeText(drawn.picture.size), stretchText(drawn)),
            .bands = std::move(bands)};
}

Scene sceneOfRaster(const std::string& column, const Raster& raster, const PictureChoices& choices, QSize bounds)
{
    const std::vector<Band> all = bandsOf(column, raster);
    std::vector<Band> chosen;
    for (const std::string& name : choices.bands) {
        if (const auto band = std::ranges::find(all, name, &Band::name); band != all.end())
            chosen.push_back(*band);
    }
    const bool hasOpacity =
        raster.channels == 4 && raster.array.dtype() == DType::UInt8 && choices.stretch == RasterStretch();
    if (chosen.size() != 3 || all.size() < 3)
        chosen.assign(all.begin(), all.begin() + (hasOpacity ? 4 : all.size() < 3 ? 1 : 3));
    return sceneOfBands(std::move(chosen), choices, bounds, "raw pixels of " + dtypeName(raster.array.dtype()));
}

Scene sceneOfEncoded(const std::string& column, std::string_view bytes, const PictureChoices& choices, QSize bounds)
{
    const std::string_view format = mediaContent(bytes).name;
    if (const std::optional<Array> greys = hasDeepGreys(bytes) ? pixelValuesOf(bytes) : std::nullopt) {
        const Raster raster{*greys, greys->layout.shape[0], greys->layout.shape[1]};
        return sceneOfBands(bandsOf(column, raster), choices, bounds, fmt::format("16-bit {}", format));
    }
    Scene scene{decodePicture(bytes, bounds)};
    scene.caption =
        scene.picture.fault.empty() ? qs(format) + ", " + sizeText(scene.picture.size) : qs(scene.picture.fault);
    if (scene.picture.exifWouldTurnIt && scene.picture.fault.empty())
        scene.caption += QObject::tr(". Its EXIF data would turn it; a model gets it as shown.");
    return scene;
}

Scene sceneOfMask(ClassMap map, const IdNames* names, QSize bounds)
{
    QImage image(reducedTo(map.size, bounds), QImage::Format_RGB32);
    image.fill(Qt::black);
    QPainter(&image).drawImage(0, 0, map.colours(image.size()));
    Scene scene{.picture = {image, map.size},
                .caption = QObject::tr("mask, %1").arg(sizeText(map.size)),
                .legend = legendOf(map, names)};
    scene.ownClasses = std::move(map);
    return scene;
}

Scene sceneOfColours(const CellLookup& cellOf, const Depiction& depiction, QSize bounds)
{
    std::vector<Band> bands;
    for (const std::string& name : depiction.choices.bands) {
        const std::optional<Band> band = findBand(name, cellOf, depiction.hints);
        if (!band)
            return faultyScene(fmt::format("{} is missing, or does not fill the picture", name));
        bands.push_back(*band);
        if (band->raster.width != bands.front().raster.width || band->raster.height != bands.front().raster.height)
            return faultyScene(fmt::format("{} and {} differ in size", bands.front().name, name));
    }
    if (bands.size() != 3)
        return faultyScene("three bands are needed");
    return sceneOfBands(std::move(bands), depiction.choices, bounds,
                        fmt::format("{}", fmt::join(depiction.choices.bands, ", ")));
}

/// A mask of another size is stretched over the picture, as long as it has the same shape.
std::optional<Scene::Mask> fitMask(std::expected<ClassMap, std::string> map, const std::string& column, int innerAlpha,
                                   Scene& scene)
{
    const QSize picture = scene.picture.size;
    const auto tell = [&](const QString& what) { scene.misfits << shown(column, 100) + ' ' + what + '.'; };
    if (!map) {
        tell(shown(map.error()));
        return std::nullopt;
    }
    const QSize scaled = picture.scaled(map->size, Qt::KeepAspectRatio);
    if (std::max(map->size.width() - scaled.width(), map->size.height() - scaled.height()) > 1) {
        tell(QObject::tr("is %1, which does not fit a picture of %2").arg(sizeText(map->size), sizeText(picture)));
        return std::nullopt;
    }
    if (map->size != picture)
        tell(QObject::tr("is %1, and is stretched over the picture").arg(sizeText(map->size)));
    QImage colours = map->colours(reducedTo(map->size, scene.picture.image.size()), innerAlpha);
    return Scene::Mask{std::move(*map), std::move(colours)};
}

void addMasks(const CellLookup& cellOf, const Depiction& depiction, Scene& scene)
{
    const auto maskIn = [&cellOf](const std::string& column) {
        const std::optional<Array> cell = column.empty() ? std::nullopt : cellOf(column);
        const bool isBlank =
            cell && (cell->values.size == 0 || (cell->dtype() == DType::String && cell->values.size == 1 &&
                                                cell->values.strings().front().empty()));
        return isBlank ? std::nullopt : cell;
    };
    const AnnotationColumns& columns = depiction.columns;
    if (const std::optional<Array> cell = maskIn(columns.classMask))
        scene.classes = fitMask(ClassMap::ofClasses(*cell, hintFor(depiction.hints, columns.classMask)),
                                columns.classMask, 255, scene);
    if (scene.classes)
        scene.legend = legendOf(scene.classes->map, labelsOf(depiction.hints, columns.classMask));
    const int filling = scene.legend.empty() ? 150 : 0; // The colour of an object would pass for that of a class.
    if (const std::optional<Array> cell = maskIn(columns.instanceMasks))
        scene.instances = fitMask(ClassMap::ofInstances(*cell, hintFor(depiction.hints, columns.instanceMasks)),
                                  columns.instanceMasks, filling, scene);
}

void addBoxes(const BoxColumns& columns, const CellLookup& cellOf, const ColumnHints& hints, Scene& scene)
{
    constexpr std::size_t mostBoxes = 1000;
    scene.boxes = readBoxes(columns, cellOf, hints).boxes;
    if (scene.boxes.size() > mostBoxes)
        scene.misfits << QObject::tr("Only the first %1 of %2 boxes are drawn.").arg(mostBoxes).arg(scene.boxes.size());
    scene.boxes.resize(std::min(scene.boxes.size(), mostBoxes));
    const bool inPixels = columns.format.units ? columns.format.units == BoxFormat::Units::Pixels
                                               : std::ranges::any_of(scene.boxes, &BoundingBox::looksInPixels);
    const QSize unit = inPixels ? scene.picture.size : QSize(1, 1);
    std::erase_if(scene.boxes,
                  [](const BoundingBox& box) { return std::isnan(box.left + box.top + box.right + box.bottom); });
    for (BoundingBox& box : scene.boxes) {
        box.left /= unit.width();
        box.right /= unit.width();
        box.top /= unit.height();
        box.bottom /= unit.height();
    }
}

void addKeypoints(const std::vector<std::string>& columns, const CellLookup& cellOf, Scene& scene)
{
    constexpr std::size_t mostKeypoints = 10'000;
    const RecordKeypoints found = readKeypoints(columns, cellOf);
    if (!found.misfit.empty())
        scene.misfits << QObject::tr("No keypoints are drawn: %1.").arg(qs(found.misfit));
    if (found.points.size() > mostKeypoints)
        scene.misfits
            << QObject::tr("Only the first %1 of %2 keypoints are drawn.").arg(mostKeypoints).arg(found.points.size());
    const QSize unit = found.areInPixels ? scene.picture.size : QSize(1, 1);
    for (const Keypoint& point : found.points | std::views::take(mostKeypoints))
        scene.keypoints.push_back({point.x / unit.width(), point.y / unit.height(), point.isHidden});
    const auto isOutside = [](const Keypoint& point) {
        return std::min(point.x, point.y) < 0 || std::max(point.x, point.y) > 1;
    };
    if (const auto outside = std::ranges::count_if(scene.keypoints, isOutside); outside > 0)
        scene.misfits << QObject::tr("%1 outside the picture.").arg(qs(counted(outside, "keypoint")));
}

} // namespace

Scene Scene::ofCell(const std::string& column, const Array& cell, const Depiction& depiction, QSize bounds)
{
    const ColumnHint* hint = hintFor(depiction.hints, column);
    if (!holdsPicture(cell, hint)) {
        if (hint && hint->shape && hint->isRaster)
            return faultyScene(
                fmt::format("its {} do not fill {}", counted(cell.values.size, "value"), shapeText(*hint->shape)));
        return faultyScene("no picture");
    }
    QStringList misfits;
    if (isMask(column, depiction.choices)) {
        const bool isOfObjects = column == depiction.columns.instanceMasks ||
                                 (cell.dtype() == DType::String && cell.values.size > 1 && !(hint && hint->isSequence));
        auto map = isOfObjects ? ClassMap::ofInstances(cell, hint) : ClassMap::ofClasses(cell, hint);
        if (map)
            return sceneOfMask(std::move(*map), isOfObjects ? nullptr : labelsOf(depiction.hints, column), bounds);
        misfits << QObject::tr("%1 %2, so it is shown as stored.").arg(shown(column, 100), shown(map.error()));
    }
    const std::optional<Raster> raster = Raster::of(cell, hint);
    Scene scene = raster ? sceneOfRaster(column, *raster, depiction.choices, bounds)
                         : sceneOfEncoded(column, cell.values.strings().front(), depiction.choices, bounds);
    scene.misfits = misfits;
    return scene;
}

Scene Scene::ofRecord(const std::string& column, const CellLookup& cellOf, const Depiction& depiction, QSize bounds)
{
    const std::optional<Array> cell = column.empty() ? std::nullopt : cellOf(column);
    if (!cell && !column.empty())
        return faultyScene("no picture");
    Scene scene = cell ? ofCell(column, *cell, depiction, bounds) : sceneOfColours(cellOf, depiction, bounds);
    scene.addLayers(column, cellOf, depiction);
    return scene;
}

void Scene::addLayers(const std::string& column, const CellLookup& cellOf, const Depiction& depiction)
{
    if (picture.image.isNull() || picture.size.isEmpty())
        return;
    if (!isMask(column, depiction.choices))
        addMasks(cellOf, depiction, *this);
    if (depiction.columns.boxes)
        addBoxes(*depiction.columns.boxes, cellOf, depiction.hints, *this);
    addKeypoints(depiction.columns.keypoints, cellOf, *this);
}

QString Scene::readOut(QPoint pixel) const
{
    if (!QRect({}, picture.size).contains(pixel))
        return {};
    const QPointF place((pixel.x() + 0.5) / picture.size.width(), (pixel.y() + 0.5) / picture.size.height());
    const auto nameOf = [this](std::uint32_t id) {
        return legend.contains(id) ? legend.at(id).name : QString::number(id);
    };
    QStringList parts = {QStringLiteral("x %1, y %2").arg(pixel.x()).arg(pixel.y())};
    for (const auto& [name, column, raster, channel] : bands)
        parts << shown(name, 40) + ' ' +
                     qs(notation::numberText(raster.at(pixel.x(), pixel.y(), channel), raster.array.dtype()));
    if (ownClasses) {
        parts << nameOf(ownClasses->at(place));
    } else if (bands.empty() && picture.image.size() == picture.size) { // A reduced one has other pixels.
        const QColor colour = picture.image.pixelColor(pixel);
        parts << (picture.image.format() == QImage::Format_Grayscale8
                      ? QObject::tr("grey %1").arg(colour.red())
                      : QStringLiteral("RGB %1, %2, %3").arg(colour.red()).arg(colour.green()).arg(colour.blue()));
    }
    if (classes)
        parts << QObject::tr("class %1").arg(nameOf(classes->map.at(place)));
    if (instances && instances->map.at(place) != 0)
        parts << QObject::tr("object %1").arg(qs(instances->map.nameOf(instances->map.at(place), nullptr)));
    return parts.join("  ·  ");
}

} // namespace tensorscope
