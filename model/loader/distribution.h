#pragma once

#include "model/analysis/records/record_statistics.h"
#include "model/analysis/summary/summary.h"
#include "model/data/record_set.h"
#include "model/data/tensor_set.h"

#include "model/query/questions.h"
#include <QString>

namespace tensorscope {

/// Some values whose distribution can be plotted: a column, a tensor or a slice.
struct DistributionSource {
    QString name;
    /// Reads them all, on another thread.
    std::function<Summary(const SummaryOptions&, Progress&)> summarise;
    std::shared_ptr<const IdNames> labels;
    bool isTime = false;

    static DistributionSource ofColumn(const QString& name, RecordSetPtr records, const std::string& column,
                                       Measure measure);
    /// One for each of the largest groups, and one for all the others. They share their passes over the records.
    static std::vector<DistributionSource> ofGroups(const GroupedRecords& groups, const RecordSetPtr& records,
                                                    const std::string& column, Measure measure);
    static DistributionSource ofTensor(const QString& name, TensorSetPtr tensors, TensorId id);
};

inline constexpr std::size_t plottedCategories = 30;

/// A summary of each source, with their histograms over the same bins.
std::vector<Summary> summariseAlike(const std::vector<DistributionSource>& sources, std::size_t bins,
                                    std::optional<Interval> range, bool areIntegers, Progress& progress);

} // namespace tensorscope
