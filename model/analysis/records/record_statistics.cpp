#include "model/analysis/records/record_statistics.h"

#include "model/analysis/logs/logged_histogram.h"
#include "model/analysis/records/per_column.h"
#include "model/analysis/summary/summary_builder.h"
#include "model/analysis/summary/summary_json.h"
#include "model/analysis/throttle.h"

#include <tbb/parallel_for.h>

namespace tensorscope {
namespace {

/// Gives a SummaryBuilder or a Refinement what is measured of a column.
template <typename Gatherer>
void addMeasured(const Column& column, Measure measure, Gatherer& gatherer)
{
    if (measure == Measure::Values)
        return gatherer.add(column.values());
    std::vector<std::int64_t> counts;
    if (measure == Measure::Lengths) {
        for (std::size_t cell = 0; cell < column.cellCount(); ++cell)
            counts.push_back(static_cast<std::int64_t>(column.values(cell).size));
    } else if (column.dtype() == DType::String) {
        std::ranges::transform(column.values().strings(), std::back_inserter(counts), std::ranges::ssize);
    }
    gatherer.add(valuesOf<std::int64_t>(DType::Int64, counts));
}

/// A logged histogram stands for the values that it counts.
void addLogged(const Column& column, SummaryBuilder& builder)
{
    for (std::size_t cell = 0; cell < column.cellCount(); ++cell) {
        const std::vector<LoggedBucket> buckets = loggedBuckets(column.array(cell));
        if (buckets.empty())
            builder.add(column.values(cell));
        for (const LoggedBucket& bucket : buckets)
            builder.addSpread(bucket.left, bucket.right, static_cast<std::uint64_t>(std::llround(bucket.count)));
    }
}

struct ColumnTally {
    ColumnProfile profile;
    SummaryBuilder builder;

    void merge(const ColumnTally& other)
    {
        profile.merge(other.profile);
        builder.merge(other.builder);
    }
};

class RecordSummariser {
public:
    RecordSummariser(const RecordSet& records, const StatisticsRequest& request, Progress& progress)
        : m_records(records), m_request(request), m_progress(progress), m_order(records.info().columnOrder)
    {
    }

    RecordStatistics run()
    {
        RecordStatistics statistics{.report = tallyAll(), .isComplete = true};
        statistics.records = m_seen;
        const std::vector<ColumnKey> keys = m_tallies.keys(m_order);
        statistics.columns.resize(keys.size());
        std::vector<Unfinished> unfinished(keys.size());
        tbb::parallel_for(std::size_t{0}, keys.size(), [&](std::size_t i) {
            m_progress.throwIfCancelled();
            ColumnTally tally = m_tallies.take(keys[i]);
            statistics.columns[i].profile = std::move(tally.profile);
            unfinished[i] = {&statistics.columns[i], std::move(tally.builder)};
            unfinished[i].advance();
        });
        while (true) {
            std::erase_if(unfinished, [](const Unfinished& column) { return !column.refinement; });
            if (unfinished.empty())
                return statistics;
            refine(unfinished);
        }
    }

private:
    /// A column that may need a further pass.
    struct Unfinished {
        ColumnStatistics* statistics = nullptr;
        std::optional<SummaryBuilder> builder;
        std::optional<Refinement> refinement;

        void advance()
        {
            refinement = builder.value().nextRefinement();
            if (refinement)
                return;
            statistics->summary = builder->summary();
            builder.reset();
        }
    };

    ColumnTally emptyTally(const ColumnKey& key) const
    {
        return {{key}, {m_request.measure == Measure::Values ? key.dtype : DType::Int64, m_request.options}};
    }

    void add(const Column& column, ColumnTally& tally) const
    {
        tally.profile.add(column);
        const bool mayHoldHistograms =
            !m_records.info().stepColumn.empty() && column.dtype() == DType::Float64 && !column.isFlat();
        if (mayHoldHistograms && m_request.measure == Measure::Values)
            addLogged(column, tally.builder);
        else
            addMeasured(column, m_request.measure, tally.builder);
    }

    RecordStatistics soFar()
    {
        RecordStatistics statistics;
        m_tallies.forEach(m_order, [&](const ColumnKey&, const ColumnTally& tally) {
            m_progress.throwIfCancelled();
            statistics.columns.push_back({tally.profile, tally.builder.summary()});
        });
        statistics.records = m_seen;
        return statistics;
    }

    ScanReport tallyAll()
    {
        Throttle throttle;
        std::mutex reporting;
        const auto work = [&](const Batch& batch) {
            m_seen += batch.intactCount();
            m_tallies.add(batch, [this](const Column& column, ColumnTally& tally) { add(column, tally); });
            if (m_request.alongside)
                m_request.alongside(batch);
            if (const std::unique_lock lock(reporting, std::try_to_lock); lock && m_request.partial)
                throttle.runIfDue([&] { m_request.partial(soFar()); });
            return InOrder();
        };
        return m_records.scan(
            {.columns = m_request.columns, .order = m_request.alongside ? ScanOrder::Stored : ScanOrder::Any}, work,
            m_progress);
    }

    void refine(std::vector<Unfinished>& columns)
    {
        std::map<ColumnKey, const Refinement*> empty;
        std::vector<std::string> names;
        for (const Unfinished& column : columns) {
            empty[column.statistics->profile.key] = &column.refinement.value();
            names.push_back(column.statistics->profile.key.name);
        }
        PerColumn<Refinement> refinements([&empty](const ColumnKey& key) { return *empty.at(key); });
        const auto work = [&](const Batch& batch) {
            Batch wanted{.columns = batch.columns};
            std::erase_if(wanted.columns, [&empty](const auto& column) { return !empty.contains(column->key()); });
            refinements.add(wanted, [this](const Column& column, Refinement& refinement) {
                addMeasured(column, m_request.measure, refinement);
            });
            return InOrder();
        };
        m_records.scan({.columns = ColumnChoice::only(names), .order = ScanOrder::Any}, work, m_progress);
        for (Unfinished& column : columns) {
            column.builder.value().refine(refinements.take(column.statistics->profile.key));
            column.advance();
        }
    }

    const RecordSet& m_records;
    const StatisticsRequest& m_request;
    Progress& m_progress;
    ColumnOrder m_order;
    PerColumn<ColumnTally> m_tallies{[this](const ColumnKey& key) { return emptyTally(key); }};
    std::atomic<std::uint64_t> m_seen = 0;
};

} // namespace

const ColumnStatistics* RecordStatistics::find(std::string_view name) const
{
    const ColumnStatistics* usual = nullptr;
    for (const ColumnStatistics& column : columns) {
        if (column.profile.key.name == name && (!usual || column.profile.weight() > usual->profile.weight()))
            usual = &column;
    }
    return usual;
}

std::string_view measureName(Measure measure)
{
    switch (measure) {
    case Measure::Lengths: return "lengths";
    case Measure::Sizes: return "sizes";
    case Measure::Values: break;
    }
    return "values";
}

std::optional<Measure> measureNamed(std::string_view name)
{
    for (const Measure measure : {Measure::Values, Measure::Lengths, Measure::Sizes}) {
        if (name == measureName(measure))
            return measure;
    }
    return std::nullopt;
}

RecordStatistics summariseRecords(const RecordSet& records, const StatisticsRequest& request, Progress& progress)
{
    RecordStatistics statistics = RecordSummariser(records, request, progress).run();
    if (statistics.report.isProvisional && !request.alongside)
        return summariseRecords(records, request, progress);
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
