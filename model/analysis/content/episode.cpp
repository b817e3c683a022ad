#include "model/analysis/content/episode.h"

#include "model/analysis/content/raster.h"
#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/formats/content/content_kind.h"

namespace tensorscope {
namespace {

bool isText(std::string_view bytes)
{
    const Content::Kind kind = contentOf(bytes).kind;
    return kind == Content::Kind::Text || kind == Content::Kind::JsonText;
}

bool isCamera(const NamedArray& list, const ColumnHints& hints)
{

    const std::size_t tried =
        list.array.dtype() == DType::String ? list.array.rowCount() : 1; // The first may be missing.
    for (std::size_t step = 0; step < tried; ++step) {
        const Array frame = list.array.row(step);
        const ColumnHint hint = hintOfFrame(hintFor(hints, list.name), frame);
        const bool isSmallMatrix = isFloat(frame.dtype()) && frame.values.size < 256;
        if (holdsPicture(frame, &hint) && !isSmallMatrix)
            return true;
    }
    return false;
}

std::size_t widestStepOf(const Array& list)
{
    std::size_t widest = 0;
    for (std::size_t step = 0; step < list.rowCount(); ++step)
        widest = std::max(widest, list.row(step).values.size);
    return widest;
}

std::vector<Curve> curvesOf(const NamedArray& list, std::size_t dimensions)
{
    constexpr double mostPoints = 2000;
    constexpr std::size_t mostGaps = 100;
    std::vector<Curve> curves;
    for (std::size_t i = 0; i < dimensions; ++i)
        curves.push_back({dimensions == 1 ? list.name : fmt::format("{}[{}]", list.name, i), i});
    const std::size_t steps = list.array.rowCount();
    for (std::size_t step = 0; step < steps; ++step) {
        const Values values = list.array.row(step).values;
        for (std::size_t i = 0; i < values.size; ++i) {
            std::vector<std::vector<CurvePoint>>& segments = curves[i].segments;
            const CurvePoint point{static_cast<double>(step), static_cast<double>(numberAt(values, i))};
            if (segments.empty() || (segments.back().back().step + 1 < point.step && segments.size() <= mostGaps))
                segments.emplace_back();
            segments.back().push_back(point);
        }
    }
    for (Curve& curve : curves) {
        for (std::vector<CurvePoint>& segment : curve.segments) {
            if (steps > mostPoints)
                segment = thinned(segment, 2 * static_cast<double>(steps) / mostPoints);
        }
    }
    return curves;
}

void addList(const NamedArray& list, const ColumnHints& hints, Episode& episode)
{
    const Values values = list.array.values;
    const auto leaveOut = [&](std::string_view why) {
        episode.misfits.push_back(fmt::format("{} {}", list.name, why));
    };
    if (values.size == 0)
        return;
    const bool hasFrames = isCamera(list, hints);
    if (hasFrames && episode.cameras.size() == Episode::mostCameras)
        leaveOut("is one camera too many");
    else if (hasFrames)
        episode.cameras.push_back(list);
    else if (values.dtype == DType::String ? isText(values.strings().front())
                                           : isInteger(values.dtype) && vocabularyOf(hints, list.name))
        episode.texts.push_back(list);
    else if (!isNumeric(values.dtype))
        leaveOut("is neither pictures nor text, until it is given a shape under View As");
    else if (const std::size_t dimensions = widestStepOf(list.array); dimensions > Episode::mostDimensions)
        leaveOut(fmt::format("has {} a step, too many to draw", counted(dimensions, "value")));
    else
        episode.signalsByWidth.push_back({list, curvesOf(list, dimensions)});
}

void addContext(const NamedArray& cell, Episode& episode)
{
    const Values values = cell.array.values;
    if (values.size != 1)
        return;
    if (values.dtype == DType::String && values.strings().front().size() <= 500 && isText(values.strings().front()))
        episode.captions.push_back(cell);
    const bool isRate = cell.name.ends_with("frame_rate") || cell.name.ends_with("fps");
    if (isRate && isNumeric(values.dtype) && numberAt(values, 0) >= 1 && numberAt(values, 0) <= 240)
        episode.frameRate = static_cast<double>(numberAt(values, 0));
}

} // namespace

Episode Episode::of(const std::shared_ptr<const Record>& record, const RecordSetInfo& info)
{
    const Steps steps = Steps::of(record->cells, info);
    Episode episode{.record = record, .steps = steps.count, .lists = steps.lists};
    for (const NamedArray& list : steps.lists) {
        addList(list, info.hints, episode);
        if (list.array.rowCount() != steps.usualCount)
            episode.misfits.push_back(fmt::format("{} has {}, where others have {}", list.name,
                                                  counted(list.array.rowCount(), "step"), grouped(steps.usualCount)));
    }
    for (const NamedArray& cell : steps.others)
        addContext(cell, episode);

    if (!episode.cameras.empty()) // Those are drawn on the frames.
        std::erase_if(episode.signalsByWidth, [](const Signal& signal) { return signal.list.name.contains("bbox/"); });
    std::ranges::stable_sort(episode.signalsByWidth, {}, [](const Signal& signal) {
        const bool isFlag =
            signal.list.array.dtype() == DType::Bool || signal.list.name.find("/is_") != std::string::npos;
        return std::pair(signal.curves.size() == 1, isFlag);
    });
    return episode;
}

bool isEpisode(const Record& record, const RecordSetInfo& info)
{
    return info.areStepsInTime && std::ranges::any_of(record.cells, [&info](const NamedArray& cell) {
               return cell.array.rowCount() > 1 && isPerStep(info, cell.name, cell.array);
           });
}

ColumnHint hintOfStep(const ColumnHint* hint)
{
    ColumnHint ofStep = hint ? *hint : ColumnHint();
    ofStep.isSequence = false;
    ofStep.stepWidth = 0;
    ofStep.stepLengths.clear();
    return ofStep;
}

ColumnHint hintOfFrame(const ColumnHint* hint, const Array& frame)
{
    ColumnHint ofFrame = hintOfStep(hint);
    ofFrame.isRaster |= frame.layout.shape.size() == 2 && std::ranges::min(frame.layout.shape) >= 16;
    return ofFrame;
}

CellLookup Episode::cellsAt(std::size_t step) const
{
    return [this, step](std::string_view name) -> std::optional<Array> {
        const auto list = std::ranges::find(lists, name, &NamedArray::name);
        return list != lists.end() && step < list->array.rowCount() ? std::optional(list->array.row(step))
                                                                    : std::nullopt;
    };
}

} // namespace tensorscope
