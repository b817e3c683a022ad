#include "model/loader/distribution.h"

#include "model/analysis/tensors/tensor_statistics.h"

#include "model/loader/qt_text.h"
#include "model/query/split_column.h"
#include <cmath>

namespace tensorscope {
namespace {

/// Whole numbers get bins of a whole width, or some would hold one more than their neighbours.
SummaryOptions optionsOver(Interval range, std::size_t bins, bool areIntegers)
{
    if (!areIntegers)
        return {.bins = bins, .range = range};
    const Number low = range.low.floor();
    const Number width = std::max<Number>(1, ((range.high - low) / bins).ceil());
    const Number count = std::max<Number>(1, ((range.high - low) / width).ceil());
    return {
        .bins = static_cast<std::size_t>(count), .range = Interval{low, low + count * width}, .holdsLastEdge = false};
}

/// Summarises all the columns of some records when one is asked for, and keeps them for the questions that follow.
class SharedPass {
public:
    SharedPass(RecordSetPtr records, Measure measure) : m_records(std::move(records)), m_measure(measure) {}

    Summary summaryOf(const std::string& column, const SummaryOptions& options, Progress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_statistics.isComplete || options.bins != m_options.bins || options.range != m_options.range) {
            m_statistics = summariseRecords(*m_records, {.measure = m_measure, .options = options}, progress);
            m_options = options;
        }
        const ColumnStatistics* own = m_statistics.find(column);
        return own ? own->summary
                   : Summary{.dtype = m_statistics.columns.empty() ? DType::Untyped
                                                                   : m_statistics.columns.front().summary.dtype};
    }

private:
    RecordSetPtr m_records;
    Measure m_measure;
    std::mutex m_mutex;
    SummaryOptions m_options;
    RecordStatistics m_statistics;
};

} // namespace

std::vector<DistributionSource> DistributionSource::ofGroups(const GroupedRecords& groups, const RecordSetPtr& records,
                                                             const std::string& column, Measure measure)
{
    constexpr std::size_t mostClasses = 7;
    const std::vector<std::size_t>& order = groups.groups.order;
    std::vector<std::string> filters;
    QStringList names;
    for (const std::size_t group :
         std::span(order).first(order.size() > mostClasses ? mostClasses - 1 : order.size())) {
        filters.push_back(groups.filterOf(group));
        names << shown(groups.by.front().expression, 30) + ": " + qs(groups.nameOf(group));
    }
    if (order.size() > mostClasses) {
        filters.push_back(fmt::format("not ({})", fmt::join(filters, " or ")));
        names << QObject::tr("%1 others").arg(qs(grouped(order.size() - names.size())));
    }
    const auto pass = std::make_shared<SharedPass>(
        splitColumn(records, column, std::vector<Filter>(filters.begin(), filters.end())), measure);
    std::vector<DistributionSource> sources;
    for (const QString& name : names)
        sources.push_back(
            {name, [pass, own = std::to_string(sources.size())](const SummaryOptions& options, Progress& progress) {
                 return pass->summaryOf(own, options, progress);
             }});
    return sources;
}

DistributionSource DistributionSource::ofColumn(const QString& name, RecordSetPtr records, const std::string& column,
                                                Measure measure)
{
    const auto summarise = [records = std::move(records), column, measure](const SummaryOptions& options,
                                                                           Progress& progress) {
        const RecordStatistics all =
            summariseRecords(*records, {ColumnChoice::only({column}), measure, options}, progress);
        const ColumnStatistics* usual = all.find(column);
        return usual ? usual->summary : Summary();
    };
    return {name, summarise};
}

DistributionSource DistributionSource::ofTensor(const QString& name, TensorSetPtr tensors, TensorId id)
{
    const auto summarise = [tensors = std::move(tensors), id](const SummaryOptions& options, Progress& progress) {
        progress.begin(tensors->tensor(id).bytes);
        TensorStatistics statistics = summariseTensor(*tensors, id, options, progress);
        if (statistics.problem)
            throw Damage("This tensor is damaged: {}", statistics.problem->message);
        return std::move(statistics.summary);
    };
    return {name, summarise};
}

std::vector<Summary> summariseAlike(const std::vector<DistributionSource>& sources, std::size_t bins,
                                    std::optional<Interval> range, bool areIntegers, Progress& progress)
{
    const auto summariseAll = [&](SummaryOptions options) {
        options.commonest = plottedCategories;
        std::vector<Summary> summaries;
        summaries.reserve(sources.size());
        for (const DistributionSource& source : sources)
            summaries.push_back(source.summarise(options, progress));
        return summaries;
    };
    if (range)
        return summariseAll(optionsOver(*range, bins, areIntegers));
    std::vector<Summary> summaries = summariseAll({.bins = bins});
    if (sources.size() <= 1)
        return summaries;
    for (const Summary& summary : summaries) {
        if (summary.numbers && summary.numbers->finite > 0) {
            const Interval own = summary.numbers->picture().range;
            range = Interval{std::min(range.value_or(own).low, own.low), std::max(range.value_or(own).high, own.high)};
        }
    }
    return range ? summariseAll(optionsOver(*range, bins, std::ranges::all_of(summaries, isInteger, &Summary::dtype)))
                 : summaries;
}

} // namespace tensorscope
