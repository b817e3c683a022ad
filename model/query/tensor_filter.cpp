#include "model/query/tensor_filter.h"

#include "model/data/spilling_sorter.h"
#include "model/query/sort_key.h"

namespace tensorscope {
namespace {

constexpr std::size_t columnsWithoutStatistics = 8;

template <typename T>
Array oneItem(DType dtype, T value)
{
    return Array{valuesOf(dtype, std::span<const T>(&value, 1)), Layout::list(1), nullptr}.detached();
}

/// In the tensor's own precision, so that a figure compares equal to how it is printed.
Array oneNumber(Number value, DType dtype)
{
    return withWorkingType(dtype, [value]<typename T>(T) { return oneItem(dtypeOf<T>(), static_cast<T>(value)); });
}

std::optional<Array> figureOf(std::string_view key, const TensorInfo& tensor, const TensorStatistics* statistics)
{
    if (key == "name" || key == "readable_name" || key == "dtype" || key == "role")
        return Array::ofStrings({key == "name"    ? tensor.name
                                 : key == "dtype" ? dtypeName(tensor.dtype)
                                 : key == "role"  ? std::string(roleName(tensor.role))
                                                  : tensor.label()},
                                {1});
    if (key == "shape")
        return Array{valuesOf<std::int64_t>(DType::Int64, tensor.shape), Layout::list(tensor.shape.size()), nullptr};
    if (key == "bytes" || key == "values")
        return oneItem(DType::UInt64, key == "bytes" ? tensor.bytesInFile() : tensor.items());
    if (!statistics || !statistics->summary.numbers)
        return std::nullopt;
    const NumberFigures& numbers = *statistics->summary.numbers;
    if (key == "nan" || key == "inf" || key == "zeros")
        return oneItem(DType::UInt64, key == "nan" ? numbers.nan : key == "inf" ? numbers.infinite : numbers.zeros);
    if (numbers.finite == 0)
        return std::nullopt;
    if (key == "min" || key == "max")
        return oneNumber(key == "min" ? numbers.min : numbers.max, tensor.dtype);
    return oneNumber(key == "mean" ? numbers.mean : key == "std" ? numbers.deviation : numbers.norm, DType::Float64);
}

/// Where each comes when readable names are ordered as people do, with "layer_9" before "layer_10".
std::vector<std::uint64_t> nameRanks(const TensorSetInfo& tensors)
{
    std::vector<TensorId> order = tensors.allTensors();
    std::ranges::stable_sort(order, naturalLess,
                             [&tensors](TensorId id) -> std::string_view { return tensors.tensors[id].label(); });
    std::vector<std::uint64_t> ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank)
        ranks[order[rank]] = rank;
    return ranks;
}

using FigureLookup = std::function<std::optional<Array>(std::size_t item, const std::string& key)>;

/// A record for each item, with the figures that `filter` names.
Batch batchOf(std::span<const std::size_t> items, const Filter& filter, const FigureLookup& lookUp)
{
    Batch batch;
    std::map<ColumnKey, std::shared_ptr<Column>> columns;
    for (const std::size_t item : items) {
        for (const std::string& key : filter.columns()) {
            const std::optional<Array> figure = lookUp(item, key);
            if (!figure)
                continue;
            std::shared_ptr<Column>& column = columns[{key, figure->dtype()}];
            if (!column) {
                column = std::make_shared<Column>(ColumnKey{key, figure->dtype()});
                batch.columns.push_back(column);
            }
            column->addCell(batch.size(), *figure);
            batch.owners.push_back(figure->owner);
        }
        batch.records.push_back({.number = item});
    }
    return batch;
}

FigureLookup lookupOfTensors(const TensorSetInfo& tensors, const Filter& filter, const StatisticsLookup& statisticsOf)
{
    const bool needsRanks = std::ranges::count(filter.columns(), "name_rank") > 0;
    return [&tensors, statisticsOf, ranks = needsRanks ? nameRanks(tensors) : std::vector<std::uint64_t>()](
               TensorId id, const std::string& key) {
        return key == "name_rank" ? oneItem(DType::UInt64, ranks[id])
                                  : figureOf(key, tensors.tensors[id], statisticsOf(id));
    };
}

Batch batchOfFigures(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& filter,
                     const StatisticsLookup& statisticsOf)
{
    requireTensorFilter(filter);
    return batchOf(ids, filter, lookupOfTensors(tensors, filter, statisticsOf));
}

std::optional<Array> figureOfChange(std::string_view key, const TensorChange& change)
{
    if (key == "status")
        return Array::ofStrings({std::string(changeName(change.status))}, {1});
    if (!change.distance)
        return std::nullopt;
    if (key == "cosine")
        return oneItem(DType::Float64, change.distance->cosine);
    return oneItem(DType::Float64, key == "relative_l2" ? change.distance->relative : change.distance->largest);
}

/// Throws FilterError unless it uses just these, as what they are.
void requireFigures(const Filter& filter, const std::vector<std::string>& names)
{
    filter.requireColumnsAmong(names);
    if (filter.usesFindings())
        filter.fail(0, "finding() is for records. For tensors, write a condition such as nan > 0");
    ColumnTypes types;
    for (const std::string& name : names)
        types[name] = {.hasNumbers = true};
    types["name"] = types["readable_name"] = {.hasText = true};
    types["dtype"] = {.hasText = true, .choices = dtypeNames()};
    types["role"] = {.hasText = true};
    for (const Role role : {Role::Weight, Role::OptimizerState, Role::Bookkeeping, Role::Copy})
        types["role"].choices.emplace_back(roleName(role));
    types["status"] = {.hasText = true, .choices = {changeNames.begin(), changeNames.end()}};
    filter.requireTypes(types);
}

bool isFigureOfChange(const std::string& name)
{
    return std::ranges::count(comparisonFilterColumns(), name) > 0;
}

} // namespace

const std::vector<std::string>& tensorFilterColumns()
{
    static const std::vector<std::string> names = {"name",   "readable_name", "dtype", "role", "shape", "bytes",
                                                   "values", "name_rank",     "nan",   "inf",  "zeros", "min",
                                                   "max",    "mean",          "std",   "norm"};
    return names;
}

void requireTensorFilter(const Filter& filter)
{
    if (const auto found = std::ranges::find_if(filter.columns(), isFigureOfChange); found != filter.columns().end())
        filter.fail(0, *found + " is a figure of a comparison, and can only filter one");
    requireFigures(filter, tensorFilterColumns());
}

bool needsStatistics(const Filter& filter)
{
    const std::span figures = std::span(tensorFilterColumns()).subspan(columnsWithoutStatistics);
    return std::ranges::find_first_of(filter.columns(), figures) != filter.columns().end();
}

std::vector<TensorId> filterTensors(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& filter,
                                    const StatisticsLookup& statisticsOf, const Progress& progress)
{
    std::vector<TensorId> hits;
    for (const Row row : filter.select(batchOfFigures(tensors, ids, filter, statisticsOf), progress))
        hits.push_back(ids[row]);
    return hits;
}

std::vector<TensorId> sortTensors(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& key,
                                  bool isDescending, const StatisticsLookup& statisticsOf, const Progress& progress)
{
    SpillingSorter::Entries entries;
    Buffer bytes;
    key.evaluate(batchOfFigures(tensors, ids, key, statisticsOf), progress, {}, [&](Row row, const ValueList& value) {
        makeSortKey(value, isDescending, bytes);
        entries.add(bytes.view(), bytesOf(ids[row]));
    });
    SpillingSorter sorter(isDescending, progress);
    sorter.add(entries);
    std::vector<TensorId> sorted;
    while (const std::optional<std::string_view> id = sorter.next())
        sorted.push_back(load<TensorId>(id->data()));
    return sorted;
}

const std::vector<std::string>& comparisonFilterColumns()
{
    static const std::vector<std::string> names = {"status", "cosine", "relative_l2", "max_abs_diff"};
    return names;
}

bool isAboutComparison(const std::string& filter)
try {
    return !filter.empty() && std::ranges::any_of(Filter(filter).columns(), isFigureOfChange);
} catch (const FilterError&) {
    return false;
}

std::vector<TensorChange> filterChanges(const std::vector<TensorChange>& changes, const TensorSet& a,
                                        const TensorSet& b, const Filter& filter, Progress& progress)
{
    std::vector<std::string> names = tensorFilterColumns();
    std::ranges::copy(comparisonFilterColumns(), std::back_inserter(names));
    requireFigures(filter, names);
    TensorSetInfo paired;
    std::vector<TensorStatistics> statistics;
    for (const TensorChange& change : changes) {
        paired.tensors.push_back(change.tensor(a, b));
        if (needsStatistics(filter))
            statistics.push_back(summariseTensor(change.inA ? a : b, change.inA.value_or(change.inB.value_or(0)),
                                                 {.hasDistribution = false}, progress));
    }
    const FigureLookup ofTensors = lookupOfTensors(
        paired, filter, [&statistics](TensorId id) { return statistics.empty() ? nullptr : &statistics[id]; });
    const Batch batch = batchOf(paired.allTensors(), filter, [&](std::size_t item, const std::string& key) {
        return isFigureOfChange(key) ? figureOfChange(key, changes[item]) : ofTensors(item, key);
    });
    // A tensor that has blown up has no figures. It stays, or "cosine < 0.99" would pass over the worst of all.
    const bool usesFigures = std::ranges::any_of(
        filter.columns(), [](const std::string& name) { return name != "status" && isFigureOfChange(name); });
    const std::vector<Row> rows = filter.select(batch, progress);
    std::vector<TensorChange> hits;
    for (Row row = 0; row < changes.size(); ++row) {
        const std::optional<Distance>& distance = changes[row].distance;
        if (std::ranges::binary_search(rows, row) || (usesFigures && distance && std::isnan(distance->cosine)))
            hits.push_back(changes[row]);
    }
    return hits;
}

} // namespace tensorscope
