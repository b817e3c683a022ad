#include "model/analysis/content/box_choice.h"

#include "model/data/text.h"

namespace tensorscope {
namespace {

using Order = BoxFormat::Order;
using Units = BoxFormat::Units;

constexpr auto orderSuffixes = std::to_array<std::pair<Order, std::string_view>>(
    {{Order::XYXY, ":xyxy"}, {Order::YXYX, ":yxyx"}, {Order::XYWH, ":xywh"}});
constexpr auto unitSuffixes =
    std::to_array<std::pair<Units, std::string_view>>({{Units::Pixels, ":pixels"}, {Units::Fractions, ":relative"}});

template <typename Suffixes, typename Value>
void takeSuffix(const Suffixes& suffixes, std::string_view& text, std::optional<Value>& value)
{
    for (const auto& [meaning, suffix] : suffixes) {
        if (!value && text.ends_with(suffix)) {
            value = meaning;
            text.remove_suffix(suffix.size());
        }
    }
}

template <typename Suffixes, typename Value>
std::string_view suffixFor(const Suffixes& suffixes, std::optional<Value> value)
{
    return value ? std::ranges::find(suffixes, *value, &Suffixes::value_type::first)->second : "";
}

BoxColumns chosenColumns(const BoxChoice& choice, const ColumnHints& hints)
{
    BoxColumns boxes = BoxColumns::detect(choice.coordinates, hints).value_or(BoxColumns());
    if (!std::ranges::is_permutation(boxes.coordinates, choice.coordinates))
        boxes = {};
    boxes.coordinates = choice.coordinates;
    if (choice.format.order || choice.coordinates.size() == 4)
        boxes.format.order = choice.format.order.value_or(Order::XYXY);
    if (choice.format.units)
        boxes.format.units = choice.format.units;
    return boxes;
}

} // namespace

BoxChoice BoxChoice::parse(std::string_view text)
{
    BoxChoice choice;
    if (text == "none")
        return choice;
    takeSuffix(unitSuffixes, text, choice.format.units);
    takeSuffix(orderSuffixes, text, choice.format.order);
    takeSuffix(unitSuffixes, text, choice.format.units);
    choice.coordinates = splitNames(text);
    if ((choice.coordinates.size() != 1 && choice.coordinates.size() != 4) || text.empty())
        throw Error("write four columns as XMIN,YMIN,XMAX,YMAX, or one that holds groups of four.");
    return choice;
}

std::string BoxChoice::text() const
{
    if (coordinates.empty())
        return "none";
    return fmt::format("{}{}{}", joinNames(coordinates), suffixFor(orderSuffixes, format.order),
                       suffixFor(unitSuffixes, format.units));
}

std::optional<BoxColumns> findBoxColumns(const std::vector<std::string>& columns, const ColumnHints& hints,
                                         const std::optional<BoxChoice>& choice, const std::string& classes)
{
    if (choice && choice->coordinates.empty())
        return std::nullopt;
    std::optional<BoxColumns> boxes = choice ? chosenColumns(*choice, hints) : BoxColumns::detect(columns, hints);
    if (boxes && !classes.empty()) {
        boxes->labels = classes;
        boxes->texts.clear();
    }
    return boxes;
}

} // namespace tensorscope
