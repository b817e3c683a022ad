#include "model/analysis/summary/summary_text.h"

#include "model/analysis/content/token_text.h"
#include "model/data/notation.h"
#include "model/data/text.h"
#include "model/formats/content/content_kind.h"

namespace tensorscope {

std::optional<Number> figureValue(const Summary& summary, Figure figure)
{
    if (figure == Figure::Distinct)
        return summary.counts ? std::optional<Number>(summary.counts->distinct) : std::nullopt;
    if (!summary.numbers)
        return std::nullopt;
    const NumberFigures& numbers = *summary.numbers;
    if (figure == Figure::Nan || figure == Figure::Infinite)
        return isInteger(summary.dtype) ? std::nullopt
                                        : std::optional<Number>(figure == Figure::Nan ? numbers.nan : numbers.infinite);
    if (numbers.finite == 0)
        return std::nullopt;
    switch (figure) {
    case Figure::Min: return numbers.min;
    case Figure::Max: return numbers.max;
    case Figure::Mean: return numbers.mean;
    case Figure::Deviation: return numbers.deviation;
    case Figure::Norm: return numbers.norm;
    case Figure::LowerQuartile: return numbers.quantiles[2];
    case Figure::Median: return numbers.quantiles[3];
    case Figure::UpperQuartile: return numbers.quantiles[4];
    default: return static_cast<double>(numbers.zeros) / static_cast<double>(summary.values);
    }
}

std::string figureText(const Summary& summary, Figure figure)
{
    const std::optional<Number> value = figureValue(summary, figure);
    if (!value)
        return {};
    if (figure == Figure::ZeroShare && summary.numbers)
        return percentage(summary.numbers->zeros, summary.values);
    const bool isQuantile =
        figure == Figure::LowerQuartile || figure == Figure::Median || figure == Figure::UpperQuartile;
    const bool isCount = figure == Figure::Nan || figure == Figure::Infinite || figure == Figure::Distinct;
    bool isEstimate = summary.isOfHistograms && !isCount;
    if (figure == Figure::Distinct)
        isEstimate = summary.counts && !summary.counts->isExact;
    else if (isQuantile)
        isEstimate = summary.numbers && !summary.numbers->quantilesAreExact;
    const std::string text = value->isInteger()
                                 ? (*value < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(value->abs()))
                                 : rounded(*value);
    return isEstimate ? "≈" + text : text;
}

std::string commonValueText(const CommonValue& value, DType dtype, const IdNames* names)
{
    if (dtype != DType::String) {
        const bool hasName = names && value.number < 0x1p63;
        const std::string name = hasName ? nameOfId(static_cast<std::int64_t>(value.number), *names) : "";
        const std::string number = notation::numberText(value.number, dtype);
        return name.empty() ? number : fmt::format("{} ({})", printable(name, 40), number);
    }
    const std::string_view start = std::string_view(value.text).substr(0, 40);
    if (std::ranges::count(printable(start), '\\') > 2 || mediaContent(value.text).kind != Content::Kind::Binary)
        return fmt::format("{}, {}", mediaContent(value.text).name, humanSize(value.size));
    return value.text.empty() ? "\"\"" : printable(value.text, 40);
}

std::string commonestText(const Summary& summary, const IdNames* names)
{
    if (!summary.counts || summary.values == 0)
        return {};
    const std::vector<CommonValue>& commonest = summary.counts->commonest;
    if (summary.values > 1 && (commonest.empty() || commonest.front().count == 1))
        return summary.counts->isExact ? "all different" : "none is common";
    std::vector<std::string> parts;
    for (const CommonValue& value : std::span(commonest).first(std::min<std::size_t>(commonest.size(), 3)))
        parts.push_back(fmt::format("{} {}", commonValueText(value, summary.dtype, names),
                                    percentage(value.count, summary.values)));
    return fmt::format("{}{}", fmt::join(parts, ", "), summary.counts->distinct > parts.size() ? ", …" : "");
}

std::vector<float> barHeights(const Summary& summary, std::size_t bars)
{
    std::vector<float> heights;
    if (summary.numbers) {
        const std::vector<std::uint64_t>& counts = summary.numbers->picture().counts;
        const std::size_t perBar = std::max<std::size_t>(1, (counts.size() + bars - 1) / bars);
        heights.resize((counts.size() + perBar - 1) / perBar);
        for (std::size_t bin = 0; bin < counts.size(); ++bin)
            heights[bin / perBar] += static_cast<float>(counts[bin]);
    } else if (summary.counts && !summary.counts->commonest.empty() && summary.counts->commonest.front().count > 1) {
        for (const CommonValue& value :
             std::span(summary.counts->commonest).first(std::min(bars / 2, summary.counts->commonest.size())))
            heights.push_back(static_cast<float>(value.count));
    }
    if (heights.empty())
        return heights;
    const float tallest = std::max(1.0F, std::ranges::max(heights));
    for (float& height : heights)
        height /= tallest;
    return heights;
}

} // namespace tensorscope
