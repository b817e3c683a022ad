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

/// A record for each tensor, with the figures that `filter` names.
Batch batchOfFigures(const TensorSetInfo& tensors, std::span<const TensorId> ids, const Filter& filter,
                     const StatisticsLookup& statisticsOf)
{
    requireTensorFilter(filter);
    const bool needsRanks = std::ranges::count(filter.columns(), "name_rank") > 0;
    const std::vector<std::uint64_t> ranks = needsRanks ? nameRanks(tensors) : std::vector<std::uint64_t>();
    Batch batch;
    std::map<ColumnKey, std::shared_ptr<Column>> columns;
    for (const TensorId id : ids) {
        for (const std::string& key : filter.columns()) {
            const std::optional<Array> figure = key == "name_rank"
                                                    ? oneItem(DType::UInt64, ranks[id])
                                                    : figureOf(key, tensors.tensors[id], statisticsOf(id));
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
        batch.records.push_back({.number = id});
    }
    return batch;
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
    filter.requireColumnsAmong(tensorFilterColumns());
    if (filter.usesFindings())
        filter.fail(0, "finding() is for records. For tensors, write a condition such as nan > 0");
    ColumnTypes types;
    for (const std::string& name : tensorFilterColumns())
        types[name] = {.hasNumbers = true};
    types["name"] = types["readable_name"] = {.hasText = true};
    types["dtype"] = {.hasText = true, .choices = dtypeNames()};
    types["role"] = {.hasText = true};
    for (const Role role : {Role::Weight, Role::OptimizerState, Role::Bookkeeping, Role::Copy})
        types["role"].choices.emplace_back(roleName(role));
    filter.requireTypes(types);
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

} // namespace tensorscope
