#include "model/analysis/records/record_statistics.h"

#include "model/analysis/records/per_column.h"
#include "model/analysis/summary/summary_json.h"
#include "model/analysis/throttle.h"

namespace tensorscope {
namespace {

struct ColumnTally {
    ColumnProfile profile;
    SummaryBuilder builder;

    void add(const Column& column, Measure measure)
    {
        profile.add(column);
        if (measure == Measure::Values)
            return builder.add(column.values());
        std::vector<std::int64_t> counts;
        if (measure == Measure::Lengths) {
            for (std::size_t cell = 0; cell < column.cellCount(); ++cell)
                counts.push_back(static_cast<std::int64_t>(column.values(cell).size));
        } else if (column.dtype() == DType::String) {
            std::ranges::transform(column.values().strings(), std::back_inserter(counts), std::ranges::ssize);
        }
        builder.add(valuesOf<std::int64_t>(DType::Int64, counts));
    }

    void merge(const ColumnTally& other)
    {
        profile.merge(other.profile);
        builder.merge(other.builder);
    }
};

} // namespace

RecordStatistics summariseRecords(const RecordSet& records, const StatisticsRequest& request, Progress& progress)
{
    PerColumn<ColumnTally> tallies([&](const ColumnKey& key) {
        return ColumnTally{{key}, {request.measure == Measure::Values ? key.dtype : DType::Int64, request.options}};
    });
    std::atomic<std::uint64_t> seen = 0;
    const auto soFar = [&] {
        RecordStatistics statistics;
        tallies.forEach(ColumnOrder(records.info().columnOrder), [&](const ColumnKey&, const ColumnTally& tally) {
            progress.throwIfCancelled();
            statistics.columns.push_back({tally.profile, tally.builder.summary()});
        });
        statistics.records = seen;
        return statistics;
    };

    Throttle throttle;
    std::mutex reporting;
    const auto work = [&](const Batch& batch) {
        seen += batch.intactCount();
        tallies.add(batch, [&](const Column& column, ColumnTally& tally) { tally.add(column, request.measure); });
        if (request.alongside)
            request.alongside(batch);
        if (const std::unique_lock lock(reporting, std::try_to_lock); lock && request.partial)
            throttle.runIfDue([&] { request.partial(soFar()); });
        return InOrder();
    };
    ScanReport report =
        records.scan({.columns = request.columns, .ordered = request.alongside != nullptr}, work, progress);
    RecordStatistics statistics = soFar();
    statistics.report = std::move(report);
    statistics.isComplete = true;
    return statistics;
}

std::string mostTellingColumn(const RecordStatistics& statistics)
{
    const auto score = [](const ColumnStatistics& column) {
        const bool varies = column.summary.numbers && column.summary.numbers->min < column.summary.numbers->max;
        return (varies ? 2 : 0) + (column.profile.key.name.ends_with("label") ? 1 : 0);
    };
    return std::ranges::max_element(statistics.columns, {}, score)->profile.key.name;
}

Json statisticsJson(const RecordStatistics& statistics)
{
    Json columns = Json::array();
    for (const auto& [profile, summary] : statistics.columns) {
        Json json = {{"name", nameText(profile.key.name)},
                     {"dtype", dtypeName(profile.key.dtype)},
                     {"present", profile.present},
                     {"min_length", profile.lengths.min},
                     {"max_length", profile.lengths.max}};
        addSummaryJson(summary, json);
        columns.push_back(std::move(json));
    }
    return {{"records", statistics.records}, {"columns", std::move(columns)}};
}

} // namespace tensorscope
