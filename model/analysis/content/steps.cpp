#include "model/analysis/content/steps.h"

#include "model/analysis/content/picture_choices.h"
#include "model/analysis/content/token_text.h"
#include "model/analysis/records/column_profile.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

/// A flat list of numbers may hold any number of them for each step.
bool tellsItsSteps(const NamedArray& list, const ColumnHints& hints)
{
    const ColumnHint* hint = hintFor(hints, list.name);
    const Layout& layout = list.array.layout;
    return !isNumeric(list.array.dtype()) || layout.shape.size() > 1 || !layout.splits.empty() ||
           (hint && hint->isSequence);
}

/// Of counts that are equally common, the greatest.
std::size_t commonestOf(const std::vector<std::size_t>& counts)
{
    const auto weight = [&counts](std::size_t count) { return std::pair(std::ranges::count(counts, count), count); };
    const std::set<std::size_t> different(counts.begin(), counts.end());
    return counts.empty() ? 0 : std::ranges::max(different, {}, weight);
}

std::size_t likeliestCount(const std::vector<NamedArray>& lists, const ColumnHints& hints)
{
    std::vector<std::size_t> told;
    std::size_t shortest = 0;
    for (const NamedArray& list : lists) {
        const std::size_t rows = list.array.rowCount();
        if (rows > 0 && tellsItsSteps(list, hints))
            told.push_back(rows);
        if (rows > 0 && (shortest == 0 || rows < shortest))
            shortest = rows;
    }
    return told.empty() ? shortest : commonestOf(told);
}

/// Into the number of equal rows that is nearest to `steps`, since a list may be a step short or over.
void divideEvenly(Array& list, std::size_t steps)
{
    const std::size_t size = list.values.size;
    std::size_t rows = std::min(steps, size);
    for (std::size_t off = 0; off < steps && size > steps; ++off) {
        rows = size % (steps - off) == 0 ? steps - off : steps + off;
        if (size % rows == 0)
            break;
    }
    if (rows < size)
        list.layout.shape = {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(size / rows)};
}

/// It stays as it is unless the lengths account for all its values.
void divideByLengths(Array& list, Values lengths)
{
    std::vector<std::int64_t> splits = {0};
    for (const std::int64_t length : isInteger(lengths.dtype) ? idsOf(lengths) : std::vector<std::int64_t>()) {
        if (length < 0 || std::cmp_greater(length, list.values.size))
            return;
        splits.push_back(splits.back() + length);
    }
    const std::int64_t rows = splits.back();
    const auto size = static_cast<std::int64_t>(list.values.size);
    if (splits.size() == 1 || (rows == 0 ? size > 0 : size % rows != 0))
        return;
    list.layout = {.shape = rows == size ? Shape{rows} : Shape{rows, size / rows}, .splits = {std::move(splits)}};
}

void divideInnerSequences(std::vector<NamedArray>& lists, const ColumnHints& hints)
{
    for (NamedArray& list : lists) {
        const ColumnHint* hint = hintFor(hints, list.name);
        if (!hint || hint->stepLengths.empty())
            continue;
        if (const auto lengths = std::ranges::find(lists, hint->stepLengths, &NamedArray::name); lengths != lists.end())
            divideByLengths(list.array, lengths->array.values);
    }
}

} // namespace

bool isPerStep(const RecordSetInfo& info, std::string_view column, const Array& cell)
{
    if (cell.layout.sparse || cell.layout.shape.empty())
        return false;
    if (!info.stepColumns.empty())
        return std::ranges::any_of(info.stepColumns,
                                   [column](const std::string& group) { return isWithin(column, group); });
    const ColumnHint* hint = hintFor(info.hints, column);
    return (info.hasFeatureLists && !cell.layout.splits.empty()) || (hint && hint->isSequence) ||
           column.starts_with("steps/");
}

Steps Steps::of(std::vector<NamedArray> cells, const RecordSetInfo& info)
{
    Steps steps;
    for (NamedArray& cell : cells)
        (isPerStep(info, cell.name, cell.array) ? steps.lists : steps.others).push_back(std::move(cell));
    divideInnerSequences(steps.lists, info.hints);

    const std::size_t likeliest = likeliestCount(steps.lists, info.hints);
    std::vector<std::size_t> counts;
    for (NamedArray& list : steps.lists) {
        if (!tellsItsSteps(list, info.hints))
            divideEvenly(list.array, likeliest);
        counts.push_back(list.array.rowCount());
        steps.count = std::max(steps.count, counts.back());
    }
    steps.usualCount = commonestOf(counts);
    return steps;
}

void requireSteps(const RecordSet& records, Progress& progress)
{
    const RecordSetInfo& info = records.info();
    std::vector<std::string> unmet = info.stepColumns;
    std::erase(unmet, noColumn);
    bool hasAny = false;
    const auto work = [&](const Batch& batch) {
        std::vector<std::string> met;
        for (const auto& column : batch.columns) {
            if (isPerStep(info, column->name(), column->array(0)))
                met.push_back(column->name());
        }
        return [&, met] {
            for (const std::string& name : met)
                std::erase_if(unmet, [&name](const std::string& group) { return isWithin(name, group); });
            hasAny |= !met.empty();
            return !hasAny || !unmet.empty();
        };
    };
    if (records.scan({}, work, progress).intact == 0)
        return;
    if (!unmet.empty())
        throw Error("No record has a list \"{}\".{}", unmet.front(),
                    suggestNearest(unmet.front(), profileRecords(records, ColumnChoice::all(), progress).names()));
    if (!hasAny)
        throw Error({ErrorCode::StepsNeeded}, "No column is known to have a value for each step.");
}

} // namespace tensorscope
