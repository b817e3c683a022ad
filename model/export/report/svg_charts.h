#pragma once

#include "model/analysis/curve.h"
#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"
#include "model/export/report/html.h"

namespace tensorscope {

/// A histogram, or the shares of the commonest values. A second summary is laid over the first.
Html distributionChart(const std::vector<const Summary*>& summaries, const ColumnHint& hint = {});
Html lineChart(std::span<const CurvePoint> points);
/// `share` is from 0 to 1.
Html barChart(double share);

} // namespace tensorscope
