#include "model/analysis/content/boxes.h"

#include "model/data/numbers.h"

namespace tensorscope {
namespace {

Values valuesIn(const CellLookup& cellOf, const std::string& column)
{
    const std::optional<Array> cell = column.empty() ? std::nullopt : cellOf(column);
    return cell ? cell->values : Values();
}

BoundingBox boxOf(const std::array<double, 4>& c, BoxColumns::Order order)
{
    if (order == BoxColumns::Order::YXYX)
        return {c[1], c[0], c[3], c[2]};
    return order == BoxColumns::Order::XYXY ? BoundingBox{c[0], c[1], c[2], c[3]}
                                            : BoundingBox{c[0], c[1], c[0] + c[2], c[1] + c[3]};
}

} // namespace

std::optional<BoxColumns> BoxColumns::detect(const std::vector<std::string>& columns, const ColumnHints& hints)
{
    for (const std::string& name : columns) {
        if (const std::size_t bbox = name.rfind("bbox/");
            bbox != std::string::npos && name.ends_with("min") && name.size() == bbox + 9) {
            const std::string object = name.substr(0, bbox);
            BoxColumns found{
                .labels = object + "class/label", .texts = object + "class/text", .masks = object + "mask"};
            for (const char* side : {"ymin", "xmin", "ymax", "xmax"})
                found.coordinates.push_back(object + "bbox/" + side);
            for (const char* other : {"is_crowd", "area", "difficult", "truncated", "view", "weight", "group_of"})
                found.companions.push_back(object + other);
            return found;
        }
        if (const auto hint = hints.find(name); name == "objects/bbox" || (hint != hints.end() && hint->second.isBox))
            return BoxColumns{.coordinates = {name}, .labels = name.substr(0, name.rfind('/') + 1) + "label"};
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
        BoundingBox& box = found.boxes.emplace_back(boxOf(corners, columns.order));
        if (isInteger(labels.dtype) && i < labels.size) {
            convertNumbers(labels.slice(i, 1), &box.label.emplace());
            box.text = names && names->find(*box.label) ? *names->find(*box.label) : std::to_string(*box.label);
        }
        if (const Values& source = texts.size > 0 ? texts : labels; source.dtype == DType::String && i < source.size)
            box.text = source.strings()[i];
    }
    return found;
}

} // namespace tensorscope
