#pragma once

#include "model/analysis/curve.h"
#include "model/analysis/logs/log.h"
#include "model/analysis/summary/histogram.h"

namespace tensorscope {

enum class Across : std::uint8_t { Steps, Elapsed, Clock };

struct ChartOptions {
    Across across = Across::Steps;
    double smoothing = 0; ///< From 0 to under 1: the weight of the past in a moving average, as TensorBoard has it.
    bool leavesOutOutliers = false;
    bool isLogScale = false;
    std::optional<Interval> window; ///< The part of the axis across that is in view.
    std::size_t pixels = 1000;      ///< Across that.
    std::vector<std::string> hiddenRuns;
};

/// The numbers of one tag, with no more points than the screen can tell apart. No extreme and no NaN is lost.
struct Chart {
    std::string tag;
    std::vector<Curve> curves;
    std::optional<Interval> steps;
    std::optional<Interval> values;
    std::uint64_t outliers = 0;        ///< Finite values that lie outside `values`.
    std::optional<double> endOffScale; ///< Where a run ends, if it has left the scale for good.
};

Chart chartOf(const Log& log, const std::string& tag, const ChartOptions& options, const Progress& progress);

/// Where a moment lies across. Times are in seconds.
double positionOf(const Moment& moment, const LoggedRun& run, Across across);
/// Of a step that was logged twice, the later. Null if the series does not reach near there.
const Moment* momentNear(const Series& series, const LoggedRun& run, Across across, double position, double reach);

/// Losses first, then learning rates, then the rest.
void sortByInterest(std::vector<std::string>& tags);

/// What the steps of a log count. Its writer passes any number that it likes.
enum class StepUnit : std::uint8_t { Steps, Epochs, OtherThanSaves };

/// `stepsOfSaves` are those that the checkpoints of its run have stored, if any.
StepUnit stepUnitOf(const Chart& chart, std::span<const double> stepsOfSaves = {});

} // namespace tensorscope
