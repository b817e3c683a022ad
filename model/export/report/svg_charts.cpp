#include "model/export/report/svg_charts.h"

#include "model/analysis/summary/summary_text.h"
#include "model/data/text.h"
#include "model/data/timestamps.h"

namespace tensorscope {
namespace {

constexpr double chartWidth = 260;
constexpr double chartHeight = 80;
constexpr auto sideClasses = std::to_array<std::string_view>({"a", "b"});

Html svgOf(double height, const Html& content)
{
    return Html::element(fmt::format(R"(svg viewBox="0 0 {} {}" role="img")", chartWidth, height), content);
}

Html svgText(double x, double y, bool endsThere, std::string_view text)
{
    return Html::element(fmt::format(R"(text x="{:.0f}" y="{:.0f}"{})", x, y, endsThere ? R"( text-anchor="end")" : ""),
                         text);
}

Html svgBox(std::size_t side, double x, double y, double width, double height)
{
    return Html::element(fmt::format(R"(rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")",
                                     sideClasses.at(side), x, y, width, height));
}

double portionOf(std::uint64_t count, const Summary& summary)
{
    return static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(summary.values, 1));
}

/// Each side keeps its own bins, so heights are densities.
Html histogramChart(const std::vector<const Summary*>& summaries, bool areTimes)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double tallest = 0;
    std::uint64_t outside = 0;
    const auto widthOfBin = [](const Histogram& bins) {
        return static_cast<double>(bins.range.high - bins.range.low) / static_cast<double>(bins.counts.size());
    };
    for (const Summary* summary : summaries) {
        const Histogram& bins = summary->numbers.value().picture();
        low = std::min(low, static_cast<double>(bins.range.low));
        high = std::max(high, static_cast<double>(bins.range.high));
        tallest = std::max(tallest, portionOf(std::ranges::max(bins.counts), *summary) / widthOfBin(bins));
        outside += bins.below + bins.above;
    }
    if (!std::isfinite(high - low) || !std::isfinite(tallest) || tallest == 0)
        return {};
    Html bars;
    for (std::size_t side = 0; side < summaries.size(); ++side) {
        const Histogram& bins = summaries[side]->numbers.value().picture();
        const auto xOf = [&](std::size_t edge) {
            return (static_cast<double>(bins.edge(edge)) - low) / (high - low) * chartWidth;
        };
        std::string outline = fmt::format("M{:.1f} {}", xOf(0), chartHeight);
        for (std::size_t bin = 0; bin < bins.counts.size(); ++bin) {
            const double height =
                portionOf(bins.counts[bin], *summaries[side]) / widthOfBin(bins) / tallest * chartHeight;
            outline +=
                fmt::format("V{:.1f}H{:.1f}", chartHeight - (height > 0 ? std::max(height, 1.0) : 0), xOf(bin + 1));
        }
        bars += Html::element(fmt::format(R"(path class="{}" d="{}V{}Z")", sideClasses.at(side), outline, chartHeight));
    }
    const auto textOf = [areTimes](double edge) {
        return areTimes ? timestampText(edge).substr(0, 10) : rounded(edge);
    };
    bars +=
        svgText(0, chartHeight + 13, false, textOf(low)) + svgText(chartWidth, chartHeight + 13, true, textOf(high));
    const Html note = outside == 0 ? Html()
                                   : Html::element(R"(p class="muted")",
                                                   fmt::format("{} outside the chart", counted(outside, "value")));
    return svgOf(chartHeight + 16, bars) + note;
}

Html commonestChart(const std::vector<const Summary*>& summaries, const IdNames* names)
{
    constexpr std::size_t mostBars = 6;
    constexpr double line = 16;
    constexpr double labelWidth = 105;
    constexpr double longestBar = 110;
    const Summary& first = *summaries.front();
    const std::vector<CommonValue>& commonest = first.counts.value().commonest;
    double tallest = 0;
    for (const Summary* summary : summaries)
        tallest = std::max(tallest, summary->counts.value().commonest.empty()
                                        ? 0
                                        : portionOf(summary->counts.value().commonest.front().count, *summary));
    if (commonest.empty() || (commonest.front().count == 1 && first.values > mostBars))
        return {};
    Html bars;
    double y = 0;
    for (const CommonValue& value : std::span(commonest).first(std::min(mostBars, commonest.size()))) {
        bars += svgText(labelWidth - 5, y + 11, true, printable(commonValueText(value, first.dtype, names), 15));
        for (std::size_t side = 0; side < summaries.size(); ++side) {
            const std::vector<CommonValue>& own = summaries[side]->counts.value().commonest;
            const auto found = std::ranges::find_if(own, [&value](const CommonValue& each) {
                return each.number == value.number && each.text == value.text;
            });
            const double height = (line - 4) / static_cast<double>(summaries.size());
            if (found != own.end())
                bars += svgBox(side, labelWidth, y + 1 + height * static_cast<double>(side),
                               portionOf(found->count, *summaries[side]) / tallest * longestBar, height);
        }
        if (summaries.size() == 1)
            bars += svgText(chartWidth, y + 11, true, percentage(value.count, first.values));
        y += line;
    }
    return svgOf(y, bars);
}

} // namespace

Html distributionChart(const std::vector<const Summary*>& summaries, const ColumnHint& hint)
{
    const auto hasClasses = [&hint](const Summary* summary) {
        return summary->counts && (!summary->numbers || summary->counts->distinct <= 6 || hint.names);
    };
    const auto hasBins = [](const Summary* summary) {
        return summary->numbers && summary->numbers->min < summary->numbers->max &&
               !summary->numbers->picture().counts.empty();
    };
    if (std::ranges::all_of(summaries, hasClasses))
        return commonestChart(summaries, hint.names.get());
    return std::ranges::all_of(summaries, hasBins) ? histogramChart(summaries, hint.isTime) : Html();
}

Html lineChart(std::span<const CurvePoint> points)
{
    std::vector<CurvePoint> finite;
    std::ranges::copy_if(points, std::back_inserter(finite),
                         [](const CurvePoint& point) { return std::isfinite(point.value); });
    if (finite.size() < 2)
        return {};
    const double top = std::ranges::max(finite, {}, &CurvePoint::value).value;
    const double first = points.front().step;
    const double last = points.back().step;
    std::string corners;
    for (const CurvePoint& point : finite)
        corners += fmt::format("{:.1f},{:.1f} ", (point.step - first) / std::max(last - first, 1.0) * chartWidth,
                               chartHeight - (top > 0 ? point.value / top : 0) * (chartHeight - 16));
    return svgOf(chartHeight + 16, Html::element(fmt::format(R"(polyline class="a" points="{}")", corners)) +
                                       svgText(0, 10, false, "0 to " + rounded(top)) +
                                       svgText(0, chartHeight + 13, false, "layer " + rounded(first)) +
                                       svgText(chartWidth, chartHeight + 13, true, rounded(last)));
}

Html barChart(double share)
{
    return Html::element(R"(svg class="bar" viewBox="0 0 160 12")",
                         svgBox(0, 0, 0, 160 * std::clamp(share, 0.0, 1.0), 12));
}

} // namespace tensorscope
