#include "model/query/slice.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

namespace tensorscope {
namespace {

std::optional<std::int64_t> sliceNumber(absl::string_view text)
{
    constexpr std::int64_t huge = std::int64_t{1} << 60; // Past any size, and safe to add to one.
    std::int64_t number = 0;
    text = absl::StripAsciiWhitespace(text);
    if (text.empty() || text == "None")
        return std::nullopt;
    if (!absl::SimpleAtoi(text, &number))
        throw Error("\"{}\" in the slice is not a whole number. Write a slice such as '2,:,1:9:2'.", std::string(text));
    return std::clamp(number, -huge, huge);
}

Extent rangeOf(std::vector<absl::string_view> parts, std::int64_t size)
{
    if (parts.size() > 3)
        throw Error("A range in a slice is start:stop:step, with two colons at most.");
    parts.resize(3);
    const std::int64_t step = sliceNumber(parts[2]).value_or(1);
    if (step == 0)
        throw Error("The step of a slice cannot be 0.");
    const std::int64_t lowest = step > 0 ? 0 : -1;
    const std::int64_t highest = lowest + size;
    const auto bound = [&](absl::string_view text, std::int64_t otherwise) {
        const std::optional<std::int64_t> given = sliceNumber(text);
        return given ? std::clamp(*given < 0 ? *given + size : *given, lowest, highest) : otherwise;
    };
    const std::int64_t start = bound(parts[0], step > 0 ? lowest : highest);
    const std::int64_t distance = (bound(parts[1], step > 0 ? highest : lowest) - start) * (step > 0 ? 1 : -1);
    const std::int64_t count = distance <= 0 ? 0 : (distance - 1) / std::abs(step) + 1;
    return {count == 0 ? 0 : start, count, count > 1 ? step : 1};
}

std::vector<std::string> sliceTerms(std::string_view slice, const Derivation& tensor)
{
    std::string text(absl::StripAsciiWhitespace({slice.data(), slice.size()}));
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    std::vector<std::string> terms = absl::StrSplit(text, ',');
    for (std::string& term : terms)
        absl::StripAsciiWhitespace(&term);
    if (terms.back().empty())
        terms.pop_back();
    if (std::ranges::count(terms, "...") == 0)
        terms.emplace_back("...");
    const std::size_t used = terms.size() - 1 - std::ranges::count(terms, "None");
    if (used > tensor.axes.size())
        throw Error("The slice has more axes than \"{}\", whose shape is {}.", tensor.name, shapeText(tensor.shape()));
    terms.insert(terms.erase(std::ranges::find(terms, "...")), tensor.axes.size() - used, ":");
    return terms;
}

} // namespace

Derivation sliced(const Derivation& tensor, std::string_view slice)
{
    Derivation result{tensor.source, tensor.name, tensor.box};
    auto axis = tensor.axes.begin();
    for (const std::string& term : sliceTerms(slice, tensor)) {
        if (term == "None") {
            result.axes.push_back(Derivation::newAxis);
            continue;
        }
        Extent& extent = result.box[*axis];
        if (term.find(':') != std::string::npos) {
            extent = extent.narrowed(rangeOf(absl::StrSplit(term, ':'), extent.count));
            result.axes.push_back(*axis);
        } else if (const std::int64_t index = sliceNumber(term).value_or(extent.count);
                   index >= -extent.count && index < extent.count) {
            extent = {extent.at(index < 0 ? index + extent.count : index), 1};
        } else {
            throw Error("The index \"{}\" is outside axis {} of \"{}\", whose shape is {}.", term,
                        axis - tensor.axes.begin(), tensor.name, shapeText(tensor.shape()));
        }
        ++axis;
    }
    return result;
}

std::string sliceText(const Derivation& tensor)
{
    std::vector<std::string> terms;
    for (std::size_t axis = 0; axis < tensor.box.size(); ++axis) {
        const Extent& extent = tensor.box[axis];
        const std::int64_t end = extent.at(extent.count);
        if (std::ranges::count(tensor.axes, axis) == 0)
            terms.push_back(std::to_string(extent.start));
        else if (extent.count == 0)
            terms.emplace_back("0:0");
        else
            terms.push_back(fmt::format("{}:{}:{}", extent.start, end < 0 ? "" : std::to_string(end), extent.step));
    }
    terms.resize(terms.size() + std::ranges::count(tensor.axes, Derivation::newAxis), "None");
    return fmt::format("{}", fmt::join(terms, ","));
}

} // namespace tensorscope
