#include "model/loader/distribution.h"

#include "model/analysis/tensors/tensor_statistics.h"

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

} // namespace

DistributionSource DistributionSource::ofColumn(const QString& name, RecordSetPtr records, const std::string& column,
                                                Measure measure)
{
    const auto summarise = [records = std::move(records), column, measure](const SummaryOptions& options,
                                                                           Progress& progress) {
        const RecordStatistics all =
            summariseRecords(*records, {ColumnChoice::only({column}), measure, options}, progress);
        const auto usual = std::ranges::max_element(all.columns, {},
                                                    [](const ColumnStatistics& each) { return each.profile.weight(); });
        return usual == all.columns.end() ? Summary() : usual->summary;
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
