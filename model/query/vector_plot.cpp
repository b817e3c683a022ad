#include "model/query/vector_plot.h"

#include "model/data/text.h"
#include "model/query/filter/filter.h"
#include "model/query/filter/filter_writing.h"

namespace tensorscope {

VectorPlot VectorPlot::of(const RecordSetPtr& records, const std::string& column, bool areUnit,
                          const std::string& colour, Progress& progress)
{
    VectorPlot plot{principalComponents(*records, column, areUnit, progress)};
    plot.records = withCoordinates(records, plot.components);
    const auto [first, second] = Components::columnNames;
    plot.scatter = scatterOf(*plot.records, std::string(first), std::string(second), colour, progress);
    return plot;
}

std::string VectorPlot::filterForBox(std::pair<double, double> across, std::pair<double, double> up,
                                     Progress& progress) const
{
    constexpr std::size_t mostListed = 20'000;
    const auto [first, second] = Components::columnNames;
    const Filter inBox(tensorscope::filterForBox({std::string(first), across.first, across.second},
                                                 {std::string(second), up.first, up.second}));
    const RowSet hits = intactNumbersOf(*filterRecords(records, inBox), progress);
    if (hits.size() > mostListed)
        throw Error("That box has {}, and a filter can list {}. Draw a smaller one.", counted(hits.size(), "record"),
                    grouped(mostListed));
    return hits.empty() ? "false" : filterForRecords(rangesOf(hits.first(hits.size())));
}

} // namespace tensorscope
