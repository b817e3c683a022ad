#include "model/analysis/summary/summary_json.h"

#include "model/data/notation.h"

#include <cmath>

namespace tensorscope {
namespace {

Json edgeJson(const Histogram& histogram, std::size_t index)
{
    const Number edge = histogram.edge(index);
    if (!histogram.ofIntegers || !edge.isInteger() || edge < -0x1p63 || edge >= 0x1p64)
        return static_cast<double>(edge);
    return edge < 0 ? Json(static_cast<std::int64_t>(edge)) : Json(static_cast<std::uint64_t>(edge));
}

Json histogramJson(const Histogram& histogram, bool hasFixedRange)
{
    Json edges = Json::array();
    for (std::size_t i = 0; i <= histogram.counts.size(); ++i)
        edges.push_back(edgeJson(histogram, i));
    Json json = {{"edges", std::move(edges)}, {"counts", histogram.counts}};
    if (hasFixedRange)
        json.update({{"below", histogram.below}, {"above", histogram.above}});
    return json;
}

void addNumbers(const NumberFigures& numbers, DType dtype, Json& json)
{
    if (kindOf(dtype) == Kind::Complex)
        json["of"] = "magnitudes";
    json["nan"] = numbers.nan;
    json["inf"] = numbers.infinite;
    json["zeros"] = numbers.zeros;
    if (numbers.finite > 0) {
        json["min"] = notation::numberJson(numbers.min, dtype);
        json["max"] = notation::numberJson(numbers.max, dtype);
        json["mean"] = notation::numberJson(numbers.mean, DType::Float64);
        json["std"] = notation::numberJson(numbers.deviation, DType::Float64);
        json["norm"] = notation::numberJson(numbers.norm, DType::Float64);
        Json& quantiles = json["quantiles"];
        for (std::size_t i = 0; i < quantileShares.size(); ++i)
            quantiles[fmt::format("{}", quantileShares[i])] = notation::numberJson(numbers.quantiles[i], dtype);
    }
    if (!numbers.histogram.counts.empty())
        json["histogram"] = histogramJson(numbers.histogram, numbers.hasFixedRange);
}

void addCounts(const CountFigures& counts, DType dtype, Json& json)
{
    json["distinct"] = counts.distinct;
    Json& top = json["top"] = Json::array();
    for (const CommonValue& value : counts.commonest) {
        top.push_back({{"value", dtype == DType::String ? notation::bytesJson(value.text)
                                                        : notation::numberJson(value.number, dtype)},
                       {"count", value.count}});
        if (value.size > value.text.size())
            top.back()["cut_from_bytes"] = value.size;
    }
}

} // namespace

void addSummaryJson(const Summary& summary, Json& json)
{
    json["values"] = summary.values;
    if (summary.numbers)
        addNumbers(*summary.numbers, summary.dtype, json);
    if (summary.counts)
        addCounts(*summary.counts, summary.dtype, json);
    if (summary.numbers && !summary.numbers->quantilesAreExact)
        json["approximate"].push_back("quantiles");
    if (summary.isOfHistograms) {
        json["of"] = "logged histograms";
        for (const char* key : {"zeros", "min", "max", "mean", "std", "norm", "histogram"})
            json["approximate"].push_back(key);
    }
    if (summary.counts && !summary.counts->isExact) {
        json["approximate"].push_back("distinct");
        json["approximate"].push_back("top");
    }
}

std::string edgeText(const Histogram& histogram, std::size_t index)
{
    return edgeJson(histogram, index).dump();
}

} // namespace tensorscope
