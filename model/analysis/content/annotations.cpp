#include "model/analysis/content/annotations.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include <ranges>
#include <re2/re2.h>

namespace tensorscope {
namespace {

bool isNamedAsInstances(const std::string& column)
{
    static const RE2 name("(?i)(^|[^a-z])(instances?($|[^a-z])|objects?[^a-z].*mask|masks$)", RE2::Latin1);
    return RE2::PartialMatch(column, name);
}

std::string chosenOrFirst(const std::string& chosen, const std::vector<std::string>& columns,
                          const std::function<bool(const std::string&)>& suits)
{
    if (!chosen.empty())
        return chosen == noColumn ? "" : chosen;
    const auto found = std::ranges::find_if(columns, suits);
    return found == columns.end() ? "" : *found;
}

std::vector<std::string> keypointColumnsAmong(const std::vector<std::string>& columns)
{
    static const RE2 across("(?i)(.*(?:keypoints?|landmarks?|joints?)[/_])x", RE2::Latin1);
    static const RE2 grouped("(?i)(.*[/_])?(keypoints|landmarks)", RE2::Latin1);
    const auto has = [&columns](const std::string& name) { return std::ranges::count(columns, name) > 0; };
    for (const std::string& name : columns) {
        if (RE2::FullMatch(name, grouped))
            return {name};
        std::string stem;
        if (!RE2::FullMatch(name, across, &stem) || !has(stem + 'y'))
            continue;
        std::vector<std::string> found = {name, stem + 'y'};
        if (has(stem + "visibility"))
            found.push_back(stem + "visibility");
        return found;
    }
    return {};
}

std::vector<double> numbersIn(const std::optional<Array>& cell)
{
    std::vector<double> numbers(cell && isNumeric(cell->dtype()) ? cell->values.size : 0);
    if (!numbers.empty())
        convertNumbers(cell.value().values, numbers.data());
    return numbers;
}

/// By the shape, or else three where every third number can be one of COCO's flags or a confidence, unlike the others.
std::size_t numbersPerPoint(const Shape& shape, const std::vector<double>& numbers)
{
    if (shape.size() > 1 && (shape.back() == 2 || shape.back() == 3))
        return shape.back();
    if (numbers.size() % 3 != 0 || numbers.size() % 2 != 0)
        return numbers.size() % 3 == 0 ? 3 : 2;
    const auto thirds = numbers | std::views::drop(2) | std::views::stride(3);
    const bool areFlags =
        std::ranges::all_of(thirds, [](double number) { return number == 0 || number == 1 || number == 2; });
    const auto isFraction = [](double number) { return number <= 1; };
    const bool areConfidences = std::ranges::all_of(thirds, isFraction) && !std::ranges::all_of(numbers, isFraction);
    return areFlags || areConfidences ? 3 : 2;
}

struct PointLists {
    std::vector<double> x;
    std::vector<double> y;
    std::vector<double> flags;
};

PointLists coordinatesIn(const std::vector<std::string>& columns, const CellLookup& cellOf)
{
    const std::optional<Array> first = cellOf(columns.front());
    if (columns.size() > 1)
        return {numbersIn(first), numbersIn(cellOf(columns[1])),
                numbersIn(columns.size() > 2 ? cellOf(columns[2]) : std::nullopt)};
    const std::vector<double> numbers = numbersIn(first);
    const std::size_t perPoint = numbersPerPoint(first ? first->layout.shape : Shape(), numbers);
    PointLists coordinates;
    const std::array lists = {&coordinates.x, &coordinates.y, &coordinates.flags};
    for (std::size_t i = 0; i < numbers.size(); ++i)
        lists.at(i % perPoint)->push_back(numbers[i]);
    return coordinates;
}

} // namespace

bool isNamedAsMask(const std::string& column)
{
    static const RE2 name(
        "(?i)(^|[^a-z])(masks?|seg|segmentation|semantic|panoptic|instances?|labels?|annotations?)($|[^a-z])",
        RE2::Latin1);
    return RE2::PartialMatch(column, name);
}

bool isMask(const std::string& column, const PictureChoices& choices)
{
    if (column == choices.classMask || column == choices.instanceMasks)
        return !column.empty();
    return isNamedAsMask(column) &&
           (isNamedAsInstances(column) ? choices.instanceMasks : choices.classMask) != noColumn;
}

AnnotationColumns AnnotationColumns::find(const std::vector<std::string>& columns,
                                          const std::vector<std::string>& pictures,
                                          const std::optional<BoxColumns>& boxes, const PictureChoices& choices)
{
    AnnotationColumns found{.boxes = boxes, .keypoints = choices.keypoints};
    found.instanceMasks = chosenOrFirst(choices.instanceMasks, pictures, [&](const std::string& name) {
        return isNamedAsInstances(name) && name != choices.classMask;
    });
    found.classMask = chosenOrFirst(choices.classMask, pictures, [&](const std::string& name) {
        return isNamedAsMask(name) && !isNamedAsInstances(name) && name != found.instanceMasks;
    });
    if (found.keypoints.empty())
        found.keypoints = keypointColumnsAmong(columns);
    std::erase(found.keypoints, noColumn);
    return found;
}

std::vector<std::string> AnnotationColumns::allNames() const
{
    std::vector<std::string> names = boxes ? boxes->allNames() : std::vector<std::string>();
    names.insert(names.end(), {classMask, instanceMasks});
    names.insert(names.end(), keypoints.begin(), keypoints.end());
    std::erase(names, "");
    return names;
}

RecordKeypoints readKeypoints(const std::vector<std::string>& columns, const CellLookup& cellOf)
{
    if (columns.empty())
        return {};
    const auto [x, y, flags] = coordinatesIn(columns, cellOf);
    if (x.size() != y.size() || (!flags.empty() && flags.size() != x.size()))
        return {.misfit = fmt::format("its keypoints have {} for x, {} for y and {} for visibility",
                                      counted(x.size(), "value"), grouped(y.size()), grouped(flags.size()))};

    // Only where there are three flags does 1 mean hidden. Otherwise it is just true.
    const bool hasThreeFlags = std::ranges::count(flags, 2) > 0;
    RecordKeypoints found;
    std::size_t inPixels = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        if (!std::isfinite(x[i] + y[i]) || (!flags.empty() && flags[i] == 0))
            continue;
        found.points.push_back({x[i], y[i], hasThreeFlags && flags[i] == 1});
        inPixels += BoundingBox{.left = x[i], .top = y[i]}.looksInPixels() ? 1 : 0;
    }
    found.areInPixels = 2 * inPixels > found.points.size();
    return found;
}

} // namespace tensorscope
