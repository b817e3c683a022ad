#include "model/analysis/content/boxes.h"

#include "model/data/numbers.h"

namespace tensorscope {
namespace {

Values valuesIn(const CellLookup& cellOf, const std::string& column)
{
    const std::optional<Array> cell = column.empty() ? std::nullopt : cellOf(column);
    return cell ? cell->values : Values();
}

bool isPadding(const std::array<double, 4>& corners)
{
    return std::ranges::count(corners, 0) == 4 || std::ranges::count(corners, -1) == 4;
}

struct BoxCensus {
    std::uint64_t records = 0;
    std::uint64_t padded = 0;
    std::uint64_t withOneLabel = 0;
    std::uint64_t boxes = 0;
    std::uint64_t inPixels = 0;
    std::uint64_t inverted = 0;

    void add(const RecordBoxes& found, std::size_t labels)
    {
        ++records;
        withOneLabel += labels == 1 ? 1 : 0;
        bool hasPadding = false;
        for (const BoundingBox& box : found.boxes) {
            if (isPadding({box.left, box.top, box.right, box.bottom})) {
                hasPadding = true;
                continue;
            }
            ++boxes;
            inPixels += box.looksInPixels() ? 1 : 0;
            inverted += box.left > box.right || box.top > box.bottom ? 1 : 0;
        }
        padded += hasPadding ? 1 : 0;
    }

    void merge(const BoxCensus& other)
    {
        records += other.records;
        padded += other.padded;
        withOneLabel += other.withOneLabel;
        boxes += other.boxes;
        inPixels += other.inPixels;
        inverted += other.inverted;
    }
};

BoundingBox boxOf(const std::array<double, 4>& c, BoxFormat::Order order)
{
    if (order == BoxFormat::Order::YXYX)
        return {c[1], c[0], c[3], c[2]};
    return order == BoxFormat::Order::XYXY ? BoundingBox{c[0], c[1], c[2], c[3]}
                                           : BoundingBox{c[0], c[1], c[0] + c[2], c[1] + c[3]};
}

} // namespace

std::optional<BoxColumns> BoxColumns::detect(const std::vector<std::string>& columns, const ColumnHints& hints)
{
    for (const std::string& name : columns) {
        if (const std::size_t bbox = name.rfind("bbox/");
            bbox != std::string::npos && name.ends_with("min") && name.size() == bbox + 9) {
            const std::string object = name.substr(0, bbox);
            BoxColumns found{.format = {.order = BoxFormat::Order::YXYX},
                             .labels = object + "class/label",
                             .texts = object + "class/text",
                             .masks = object + "mask"};
            for (const char* side : {"ymin", "xmin", "ymax", "xmax"})
                found.coordinates.push_back(object + "bbox/" + side);
            for (const char* other : {"is_crowd", "area", "difficult", "truncated", "view", "weight", "group_of"})
                found.companions.push_back(object + other);
            return found;
        }
        const ColumnHint* hint = hintFor(hints, name);
        const std::optional<BoxFormat> described = hint ? hint->box : std::nullopt;
        if (described || name == "objects/bbox")
            return BoxColumns{.coordinates = {name},
                              .format = described.value_or(BoxFormat()),
                              .labels = name.substr(0, name.rfind('/') + 1) + "label"};
    }
    return std::nullopt;
}

std::vector<std::string> BoxColumns::allNames() const
{
    std::vector<std::string> names = coordinates;
    names.insert(names.end(), companions.begin(), companions.end());
    names.insert(names.end(), {labels, texts, masks});
    std::erase(names, "");
    return names;
}

RecordBoxes readBoxes(const BoxColumns& columns, const CellLookup& cellOf, const ColumnHints& hints)
{
    const bool isGrouped = columns.coordinates.size() == 1;
    std::array<Values, 4> sides;
    RecordBoxes found;
    std::size_t count = std::numeric_limits<std::size_t>::max();
    for (std::size_t side = 0; side < sides.size(); ++side) {
        sides[side] = valuesIn(cellOf, columns.coordinates[isGrouped ? 0 : side]);
        count = std::min(count, isNumeric(sides[side].dtype) ? sides[side].size / (isGrouped ? 4 : 1) : 0);
    }
    const Values labels = valuesIn(cellOf, columns.labels);
    const Values texts = valuesIn(cellOf, columns.texts);
    found.areListsUneven =
        std::ranges::any_of(sides, [&](Values side) { return side.size != count * (isGrouped ? 4 : 1); });
    // Writers leave out or leave empty the lists that they have no use for, but a box needs a class of some kind.
    found.areListsUneven |= labels.dtype != DType::Untyped && labels.size + texts.size == 0 && count > 0;
    for (const std::string& name : columns.allNames()) {
        const std::size_t size = std::ranges::count(columns.coordinates, name) > 0 ? 0 : valuesIn(cellOf, name).size;
        found.areListsUneven |= size != 0 && size != count;
    }

    const IdNames* names = labelsOf(hints, columns.labels);
    for (std::size_t i = 0; i < count; ++i) {
        std::array<double, 4> corners{};
        for (std::size_t side = 0; side < sides.size(); ++side)
            corners[side] = static_cast<double>(numberAt(sides[side], isGrouped ? i * 4 + side : i));
        if (columns.arePadded && isPadding(corners))
            continue;
        BoundingBox& box =
            found.boxes.emplace_back(boxOf(corners, columns.format.order.value_or(BoxFormat::Order::YXYX)));
        if (isInteger(labels.dtype) && i < labels.size) {
            convertNumbers(labels.slice(i, 1), &box.label.emplace());
            box.text = names && names->find(*box.label) ? *names->find(*box.label) : std::to_string(*box.label);
        }
        if (const Values& source = texts.size > 0 ? texts : labels; source.dtype == DType::String && i < source.size)
            box.text = source.strings()[i];
    }
    return found;
}

std::string BoxColumns::title() const
{
    const std::string& first = coordinates.front();
    const bool isOneOfFour = coordinates.size() > 1 && (first.ends_with("/ymin") || first.ends_with("/xmin"));
    return isOneOfFour ? first.substr(0, first.rfind('/')) : first;
}

BoxColumns settleBoxes(BoxColumns columns, const RecordSet& records, Progress& progress, std::uint64_t enoughBoxes)
{
    columns.arePadded = false;
    BoxCensus all;
    const auto work = [&](const Batch& batch) {
        BoxCensus own;
        for (Row row = 0; row < batch.size(); ++row) {
            const CellLookup cellOf = [&](std::string_view column) { return batch.cell(column, row); };
            own.add(readBoxes(columns, cellOf, {}), valuesIn(cellOf, columns.labels).size);
        }
        return [&all, own, enoughBoxes] {
            all.merge(own);
            return all.boxes < enoughBoxes;
        };
    };
    records.scan({.columns = ColumnChoice::only(columns.coordinates).with({columns.labels})}, work, progress);

    BoxFormat& format = columns.format;
    if (!format.units)
        format.units = 2 * all.inPixels > all.boxes ? BoxFormat::Units::Pixels : BoxFormat::Units::Fractions;
    if (!format.order) { // COCO's widths and heights are mostly less than the corner that they would be taken to face.
        const bool areSizes = format.units == BoxFormat::Units::Pixels && 3 * all.inverted > all.boxes;
        format.order = areSizes ? BoxFormat::Order::XYWH : BoxFormat::Order::YXYX;
    }
    columns.arePadded = 2 * all.padded > all.records;
    if (columns.labels == "label" && all.withOneLabel == all.records && all.boxes != all.records)
        columns.labels.clear(); // It is the class of the whole picture.
    return columns;
}

} // namespace tensorscope
