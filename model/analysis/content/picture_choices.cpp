#include "model/analysis/content/picture_choices.h"

#include "model/io/error.h"
#include <absl/strings/numbers.h>
#include <cmath>

namespace tensorscope {
namespace {

constexpr auto stretchNames =
    std::to_array<std::pair<RasterStretch::Mode, std::string_view>>({{RasterStretch::Mode::Automatic, "automatic"},
                                                                     {RasterStretch::Mode::Percentiles, "percentiles"},
                                                                     {RasterStretch::Mode::Extremes, "extremes"}});

bool parseFinite(const std::string& text, double& number)
{
    return absl::SimpleAtod(text, &number) && std::isfinite(number);
}

} // namespace

RasterStretch RasterStretch::parse(const std::string& text)
{
    for (const auto& [mode, name] : stretchNames) {
        if (text == name)
            return {mode};
    }
    RasterStretch stretch{Mode::ByHand};
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos || !parseFinite(text.substr(0, colon), stretch.low) ||
        !parseFinite(text.substr(colon + 1), stretch.high) || stretch.low >= stretch.high)
        throw Error("write a range as LOW:HIGH, such as 0:0.3.");
    return stretch;
}

std::string RasterStretch::text() const
{
    for (const auto& [named, name] : stretchNames) {
        if (mode == named)
            return std::string(name);
    }
    return fmt::format("{}:{}", low, high);
}

NoData NoData::parse(const std::string& text)
{
    if (text == "none")
        return {};
    double number = 0;
    if (!parseFinite(text, number))
        throw Error("write the number that stands for no data, or none.");
    return {number};
}

std::string NoData::text() const
{
    return value ? fmt::format("{}", *value) : "none";
}

} // namespace tensorscope
