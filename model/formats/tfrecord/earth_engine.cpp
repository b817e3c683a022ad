#include "model/formats/tfrecord/earth_engine.h"

#include "model/formats/example/example_decoder.h"
#include "model/formats/framing/codec_detection.h"
#include "model/io/text_file.h"

namespace tensorscope {
namespace {

std::optional<Path> mixerOf(const Path& data, Survey& survey)
{
    constexpr std::string_view ending = "mixer.json";
    std::optional<Path> best;
    for (const Path& path : survey.filesIn(folderOf(data))) {
        const std::string name = path.filename();
        if (!name.ends_with(ending))
            continue;
        std::string stem = name.substr(0, name.size() - ending.size());
        stem.erase(stem.find_last_not_of("-_.") + 1);
        if (data.filename().native().starts_with(stem) && (!best || path.native().size() > best->native().size()))
            best = path;
    }
    return best;
}

/// As a height and a width. The file has them the other way round.
Shape sidesIn(const Json& mixer, const char* key)
{
    Shape sides = {mixer.at(key).at(1).get<std::int64_t>(), mixer.at(key).at(0).get<std::int64_t>()};
    if (std::ranges::min(sides) < 0 || std::ranges::max(sides) > 1 << 20)
        throw Error("its {} is no size of a patch", key);
    return sides;
}

/// A kernel widens each patch, and the file may or may not say so. A band of arrays has several values for each pixel.
std::optional<Shape> shapeOfBand(const Json& mixer, std::int64_t values)
{
    Shape patch = sidesIn(mixer, "patchDimensions");
    if (const auto shape = fitShape(patch, values))
        return shape;
    if (mixer.contains("kernelSize")) {
        const Shape kernel = sidesIn(mixer, "kernelSize");
        const Shape widened = {patch[0] + kernel[0] / 2 * 2, patch[1] + kernel[1] / 2 * 2};
        if (values % std::max<std::uint64_t>(1, itemCount(widened)) == 0)
            patch = widened;
    } else if (const std::int64_t side = std::llround(std::sqrt(values));
               patch[0] == patch[1] && side * side == values && side > patch[0] && side < 2 * patch[0]) {
        patch = {side, side};
    }
    if (const auto shape = fitShape(patch, values))
        return shape;
    return fitShape({patch[0], patch[1], -1}, values);
}

} // namespace

void addPatchShapes(RecordSetInfo& info, Survey& survey)
{
    const std::optional<Path> path =
        info.files.empty() ? std::nullopt : mixerOf(info.files.front().file.path(), survey);
    if (!path)
        return;
    info.otherInputs.push_back(*path);
    try {
        const Json mixer = parseJson(readText(survey.open(*path), survey.progress()));
        info.metadata["mixer"] = mixer;
        bool fitsAny = false;
        for (const std::string& payload : samplePayloads(info.files, Framing::Checked, 1, survey.progress())) {
            for (const auto& [name, cell] : decodeExample(payload).cells) {
                if (!isNumeric(cell.dtype()) || cell.values.size <= 1)
                    continue;
                ColumnHint& hint = info.hints[name];
                hint.shape = shapeOfBand(mixer, static_cast<std::int64_t>(cell.values.size));
                hint.isRaster = hint.shape.has_value();
                fitsAny |= hint.isRaster;
            }
        }
        if (!fitsAny)
            throw Error("no list of numbers in the first record fills a patch of {}",
                        shapeText(sidesIn(mixer, "patchDimensions")));
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        info.warnings.push_back(fmt::format("{} is not used: {}", path->string(), reasonOf(error)));
    }
}

} // namespace tensorscope
