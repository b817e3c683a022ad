#include "model/analysis/runs/curves.h"

#include "model/data/numbers.h"

namespace tensorscope {

std::vector<Curve> readCurves(const RecordSet& log, const ColumnChoice& columns, Progress& progress)
{
    using Points = std::map<std::pair<std::string, std::string>, std::vector<CurvePoint>>;
    const RecordSetInfo& info = log.info();
    std::map<std::pair<std::string, std::string>, Curve> curves;
    const auto extend = [&curves](const Points& points) {
        for (const auto& [key, added] : points) {
            auto& segments = curves.try_emplace(key, Curve{key.first, key.second}).first->second.segments;
            for (const CurvePoint& point : added) {
                if (segments.empty() || point.step < segments.back().back().step)
                    segments.emplace_back();
                segments.back().push_back(point);
            }
        }
        return true;
    };
    const auto work = [&](const Batch& batch) {
        Points points;
        const Column* steps = batch.find(info.stepColumn);
        const Column* runs = batch.find(info.runColumn);
        for (const auto& column : batch.columns) {
            if (!steps || !runs || !isNumeric(column->dtype()) ||
                std::ranges::count(info.columnOrder, column->name()) > 0)
                continue;
            for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
                const std::optional<std::size_t> step = steps->cellOf(column->rowOf(cell));
                if (step && column->values(cell).size == 1) {
                    points[{column->name(), std::string(runs->values(*step).strings().front())}].push_back(
                        {static_cast<double>(numberAt(steps->values(*step), 0)),
                         static_cast<double>(numberAt(column->values(cell), 0))});
                }
            }
        }
        return [&extend, points = std::move(points)] { return extend(points); };
    };
    log.scan({.columns = columns.with({info.stepColumn, info.runColumn})}, work, progress);

    std::vector<Curve> all;
    for (auto& [key, curve] : curves)
        all.push_back(std::move(curve));
    return all;
}

StepUnit stepUnitOf(std::span<const Curve> curves, std::span<const double> stepsOfSaves)
{
    double last = 0;
    for (const Curve& curve : curves) {
        if (curve.column.starts_with("summary/epoch_")) // As Keras's TensorBoard callback names them.
            return StepUnit::Epochs;
        for (const std::vector<CurvePoint>& segment : curve.segments)
            last = std::max(last, segment.back().step);
    }
    // A log may lag behind its run, but not by half of it.
    const bool fallsShort = !stepsOfSaves.empty() && 2 * last < std::ranges::max(stepsOfSaves);
    return fallsShort ? StepUnit::OtherThanSaves : StepUnit::Steps;
}

} // namespace tensorscope
