#pragma once

#include "model/data/record_set.h"

namespace tensorscope {

struct CurvePoint {
    double step = 0;
    double value = 0;
};

/// One logged number in one run. A run that was restarted from an earlier step goes on in a new segment.
struct Curve {
    std::string column;
    std::string run;
    std::vector<std::vector<CurvePoint>> segments;
};

/// Every column of a log that holds one number a record, in the order of their names.
std::vector<Curve> readCurves(const RecordSet& log, const ColumnChoice& columns, Progress& progress);

/// What the steps of a log count. Its writer passes any number that it likes.
enum class StepUnit : std::uint8_t { Steps, Epochs, OtherThanSaves };

/// For the curves of one column, beside the steps that the checkpoints of their run have stored.
StepUnit stepUnitOf(std::span<const Curve> curves, std::span<const double> stepsOfSaves);

} // namespace tensorscope
