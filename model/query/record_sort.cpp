#include "model/query/record_sort.h"

#include <tbb/parallel_sort.h>

#include <cmath>

namespace tensorscope {
namespace {

/// Each kind of value in the smallest form that orders it exactly.
struct SortEntries {
    std::vector<std::pair<std::int64_t, RecordNumber>> integers;
    std::vector<std::pair<double, RecordNumber>> fractions;
    std::vector<std::pair<std::string, RecordNumber>> strings;
    std::vector<RecordNumber> rest;

    void add(const std::optional<Array>& cell, Measure measure, RecordNumber number)
    {
        constexpr std::size_t comparedBytes = 256;
        const Values values = cell ? cell->values : Values();
        if (cell && measure == Measure::Lengths)
            integers.emplace_back(values.size, number);
        else if (values.size == 0 || kindOf(values.dtype) == Kind::Opaque)
            rest.push_back(number);
        else if (values.dtype == DType::String && measure == Measure::Sizes)
            integers.emplace_back(values.strings().front().size(), number);
        else if (values.dtype == DType::String)
            strings.emplace_back(values.strings().front().substr(0, comparedBytes), number);
        else if (const Number value = numberAt(values, 0); isInteger(values.dtype))
            integers.emplace_back(static_cast<std::int64_t>(values.dtype == DType::UInt64
                                                                ? value + std::numeric_limits<std::int64_t>::min()
                                                                : value),
                                  number);
        else if (value.isNan())
            rest.push_back(number);
        else
            fractions.emplace_back(static_cast<double>(value), number);
    }

    void append(const SortEntries& other)
    {
        std::ranges::copy(other.integers, std::back_inserter(integers));
        std::ranges::copy(other.fractions, std::back_inserter(fractions));
        std::ranges::copy(other.strings, std::back_inserter(strings));
        std::ranges::copy(other.rest, std::back_inserter(rest));
    }
};

} // namespace

std::vector<RecordNumber> sortRecords(const RecordSet& records, const SortKey& key, Progress& progress)
{
    SortEntries all;
    const auto work = [&](const Batch& batch) {
        SortEntries own;
        for (Row row = 0; row < batch.size(); ++row)
            own.add(batch.cell(key.column, row), key.measure, batch.records[row].number);
        return [&all, own = std::move(own)] {
            all.append(own);
            return true;
        };
    };
    records.scan({.columns = ColumnChoice::only({key.column})}, work, progress);

    std::vector<RecordNumber> order;
    const auto take = [&](auto entries) {
        tbb::parallel_sort(entries, [&](const auto& a, const auto& b) {
            progress.throwIfCancelled();
            return a.first == b.first ? a.second < b.second : (a.first < b.first) != key.isDescending;
        });
        for (const auto& entry : entries)
            order.push_back(entry.second);
    };
    take(std::move(all.integers));
    take(std::move(all.fractions));
    take(std::move(all.strings));
    std::ranges::copy(all.rest, std::back_inserter(order));
    return order;
}

} // namespace tensorscope
