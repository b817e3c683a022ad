#include "model/analysis/logs/chart.h"

#include <cmath>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using Points = std::vector<CurvePoint>;

/// A moving average without the pull towards its start. What is not finite stays, and does not count.
Points smoothed(Points points, double weight)
{
    double sum = 0;
    double weights = 0;
    for (CurvePoint& point : points) {
        if (!std::isfinite(point.value))
            continue;
        sum = sum * weight + (1 - weight) * point.value;
        weights = weights * weight + (1 - weight);
        point.value = sum / weights;
    }
    return points;
}

/// Those in the window, and one more on either side so that the line reaches its edges.
std::span<const CurvePoint> inWindow(const Points& points, const std::optional<Interval>& window)
{
    if (!window)
        return points;
    auto first = std::ranges::lower_bound(points, static_cast<double>(window->low), {}, &CurvePoint::step);
    auto end = std::ranges::upper_bound(points, static_cast<double>(window->high), {}, &CurvePoint::step);
    if (first != points.begin())
        --first;
    if (end != points.end())
        ++end;
    return {first, end};
}

/// Well beyond the bulk, so that the early fall of a loss stays in sight. Of few values, a quarter may be wild.
Interval fenceAround(std::vector<double>& values, bool isLogScale)
{
    const bool areFew = values.size() < 100;
    const std::ptrdiff_t tail = std::ssize(values) / (areFew ? 4 : 20);
    const auto at = [&](std::ptrdiff_t rank) {
        std::ranges::nth_element(values, values.begin() + rank);
        return isLogScale ? std::log(values[rank]) : values[rank];
    };
    const double low = at(tail);
    const double high = at(std::ssize(values) - 1 - tail);
    const double margin = (areFew ? 10 : 4) * (high - low);
    if (margin == 0) // With most values alike, the others are all that there is to see.
        return {-HUGE_VAL, HUGE_VAL};
    if (isLogScale)
        return {std::exp(low - margin), std::exp(high + margin)};
    return {low - margin, high + margin};
}

void widen(std::optional<Interval>& range, double low, double high)
{
    range =
        range ? Interval{std::min<Number>(range->low, low), std::max<Number>(range->high, high)} : Interval{low, high};
}

void fitScale(std::vector<double> values, const ChartOptions& options, Chart& chart)
{
    if (values.empty())
        return;
    const Interval fence =
        options.leavesOutOutliers ? fenceAround(values, options.isLogScale) : Interval{-HUGE_VAL, HUGE_VAL};
    chart.outliers =
        std::erase_if(values, [low = static_cast<double>(fence.low), high = static_cast<double>(fence.high)](
                                  double value) { return value < low || value > high; });
    const auto [least, greatest] = std::ranges::minmax(values);
    chart.values = {least, greatest};
}

std::optional<double> endOffScale(const std::vector<Curve>& curves, const Chart& chart)
{
    constexpr std::size_t lasting = 3;
    const auto isAbove = [&chart](const CurvePoint& point) {
        return std::isfinite(point.value) && point.value > chart.values->high;
    };
    std::optional<double> highest;
    for (const Curve& curve : curves) {
        if (chart.outliers == 0 || curve.segments.empty() || curve.segments.back().size() < lasting)
            continue;
        const Points& points = curve.segments.back();
        if (points.back().step <= chart.steps->high && std::ranges::all_of(std::span(points).last(lasting), isAbove))
            highest = std::max(highest.value_or(-HUGE_VAL), points.back().value);
    }
    return highest;
}

Curve wholeCurve(const Log& log, const Series& series, Across across)
{
    Curve curve{series.run, log.placeOfRun(series.run)};
    auto start = series.starts.begin();
    for (std::size_t i = 0; i < series.moments.size(); ++i) {
        const double position = positionOf(series.moments[i], log.runs[curve.series], across);
        const bool isStart = start != series.starts.end() && *start == i;
        if (isStart)
            ++start;
        if (!std::isfinite(position))
            continue;
        if (isStart || curve.segments.empty() ||
            position < curve.segments.back().back().step) // A clock may be set back.
            curve.segments.emplace_back();
        curve.segments.back().push_back({position, series.moments[i].value});
    }
    constexpr std::size_t mostRestarts = 32; // Beyond that, steps count within an epoch, or not at all.
    if (curve.segments.size() > mostRestarts) {
        Points all;
        for (const Points& segment : curve.segments)
            all.insert(all.end(), segment.begin(), segment.end());
        std::ranges::stable_sort(all, {}, &CurvePoint::step);
        curve.segments = {std::move(all)};
    }
    return curve;
}

} // namespace

Chart chartOf(const Log& log, const std::string& tag, const ChartOptions& options, const Progress& progress)
{
    Chart chart{tag};
    std::vector<Curve> curves;
    for (const SeriesPtr& series : log.seriesOf(tag)) {
        if (series->kind != Logged::Number || std::ranges::count(options.hiddenRuns, series->run) > 0)
            continue;
        progress.throwIfCancelled();
        for (const Points& segment : curves.emplace_back(wholeCurve(log, *series, options.across)).segments)
            widen(chart.steps, segment.front().step, segment.back().step);
    }
    if (options.window)
        chart.steps = options.window;
    if (!chart.steps)
        return chart;

    // Many runs share the points that can be drawn in a frame.
    const std::size_t stretches =
        std::clamp<std::size_t>(4000 / curves.size(), std::min<std::size_t>(60, options.pixels), options.pixels);
    const double width = static_cast<double>(chart.steps->high - chart.steps->low) / static_cast<double>(stretches);
    std::vector<double> values;
    for (const Curve& whole : curves) {
        Curve logged{whole.name, whole.series, {}, options.smoothing > 0};
        Curve smooth{whole.name, whole.series};
        for (const Points& segment : whole.segments) {
            progress.throwIfCancelled();
            const std::span<const CurvePoint> visible = inWindow(segment, options.window);
            logged.segments.push_back(thinned(visible, width));
            if (logged.isFaint)
                smooth.segments.push_back(
                    thinned(inWindow(smoothed(segment, options.smoothing), options.window), width));
            for (const CurvePoint& point : visible) {
                if (std::isfinite(point.value) && (!options.isLogScale || point.value > 0))
                    values.push_back(point.value);
            }
        }
        chart.curves.push_back(std::move(logged));
        if (options.smoothing > 0)
            chart.curves.push_back(std::move(smooth));
    }
    std::ranges::stable_partition(chart.curves, &Curve::isFaint);
    fitScale(std::move(values), options, chart);
    chart.endOffScale = endOffScale(curves, chart);
    return chart;
}

double positionOf(const Moment& moment, const LoggedRun& run, Across across)
{
    if (across == Across::Steps)
        return static_cast<double>(moment.step);
    return moment.wallTime - (across == Across::Elapsed ? run.start : 0);
}

const Moment* momentNear(const Series& series, const LoggedRun& run, Across across, double position, double reach)
{
    const auto positionOfMoment = [&](const Moment& moment) { return positionOf(moment, run, across); };
    const auto distanceOf = [&](const Moment& moment) { return std::abs(positionOfMoment(moment) - position); };
    const Moment* nearest = nullptr;
    for (std::size_t i = 0; i < series.starts.size(); ++i) {
        const std::size_t end = i + 1 < series.starts.size() ? series.starts[i + 1] : series.moments.size();
        const std::span segment = std::span(series.moments).subspan(series.starts[i], end - series.starts[i]);
        if (position < positionOfMoment(segment.front()) - reach || position > positionOfMoment(segment.back()) + reach)
            continue;
        const auto after = std::ranges::upper_bound(segment, position, {}, positionOfMoment);
        for (const Moment& moment :
             std::span(after - (after == segment.begin() ? 0 : 1), after + (after == segment.end() ? 0 : 1))) {
            if (!nearest || distanceOf(moment) <= distanceOf(*nearest))
                nearest = &moment;
        }
    }
    return nearest;
}

void sortByInterest(std::vector<std::string>& tags)
{
    static const RE2 ofLoss("(?i)loss", RE2::Latin1);
    static const RE2 ofRate("(?i)learning.?rate|(^|[^a-z])lr($|[^a-z])", RE2::Latin1);
    const auto isRepeat = [](const std::string& tag) {
        return tag.ends_with("_vs_iterations");
    }; // Keras logs these twice.
    const auto others =
        std::ranges::stable_partition(tags, [](const std::string& tag) { return RE2::PartialMatch(tag, ofLoss); });
    std::ranges::stable_partition(others, [](const std::string& tag) { return RE2::PartialMatch(tag, ofRate); });
    std::ranges::stable_partition(tags, std::not_fn(isRepeat));
}

StepUnit stepUnitOf(const Chart& chart, std::span<const double> stepsOfSaves)
{
    if (chart.tag.starts_with("epoch_")) // As Keras's TensorBoard callback names them.
        return StepUnit::Epochs;
    // A log may lag behind its run, but not by half of it.
    const bool fallsShort =
        chart.steps && !stepsOfSaves.empty() && 2 * chart.steps->high < std::ranges::max(stepsOfSaves);
    return fallsShort ? StepUnit::OtherThanSaves : StepUnit::Steps;
}

} // namespace tensorscope
