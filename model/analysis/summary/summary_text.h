#pragma once

#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"

/// A summary in few words, for the tables of the window and of tscope.
namespace tensorscope {

enum class Figure : std::uint8_t {
    Min,
    Max,
    Mean,
    Deviation,
    Norm,
    LowerQuartile,
    Median,
    UpperQuartile,
    ZeroShare,
    Nan,
    Infinite,
    Distinct
};

/// Nothing where the summary has no such figure.
std::optional<Number> figureValue(const Summary& summary, Figure figure);
/// Rounded, and marked with ≈ if it is an estimate.
std::string figureText(const Summary& summary, Figure figure);

std::string commonValueText(const CommonValue& value, DType dtype, const IdNames* names);
/// "cat 41%, dog 39%, …"
std::string commonestText(const Summary& summary, const IdNames* names);

/// A summary as at most `bars` heights from 0 to 1: its histogram, or for strings the shares of the commonest.
std::vector<float> barHeights(const Summary& summary, std::size_t bars);

} // namespace tensorscope
