#include "model/analysis/content/steps.h"

#include "model/analysis/content/picture_choices.h"
#include "model/analysis/content/token_text.h"
#include "model/analysis/records/column_profile.h"
#include "model/data/text.h"

#include <numeric>
#include <re2/re2.h>

namespace tensorscope {
namespace {

bool isNamedAsScalar(const std::string& column)
{
    static const RE2 name("(.*/)?(is_first|is_last|is_terminal|done|reward|discount|timestamp)", RE2::Latin1);
    return RE2::FullMatch(column, name);
}

/// A flat list of numbers may hold any number of them for each step.
bool tellsItsSteps(const NamedArray& list, const ColumnHints& hints)
{
    const ColumnHint* hint = hintFor(hints, list.name);
    const Layout& layout = list.array.layout;
    return !isNumeric(list.array.dtype()) || layout.shape.size() > 1 || !layout.splits.empty() ||
           (hint && (hint->isSequence || hint->stepWidth == 1));
}

/// Of counts that are equally common, the greatest.
std::size_t commonestOf(const std::vector<std::size_t>& counts)
{
    const auto weight = [&counts](std::size_t count) { return std::pair(std::ranges::count(counts, count), count); };
    const std::set<std::size_t> different(counts.begin(), counts.end());
    return counts.empty() ? 0 : std::ranges::max(different, {}, weight);
}

/// The length that divides most of them, or else what divides all.
std::size_t countAmongFlat(const std::vector<std::size_t>& sizes)
{
    const auto support = [&sizes](std::size_t count) {
        return std::ranges::count_if(sizes, [count](std::size_t size) { return size % count == 0; });
    };
    const std::size_t best = std::ranges::max(std::set(sizes.begin(), sizes.end()), {}, support);
    const std::size_t common =
        std::ranges::fold_left(sizes, 0UZ, [](std::size_t a, std::size_t b) { return std::gcd(a, b); });
    return support(best) == 1 && common > 2 ? common : best;
}

std::size_t likeliestCount(const std::vector<NamedArray>& lists, const ColumnHints& hints)
{
    std::vector<std::size_t> told;
    std::vector<std::size_t> flat;
    for (const NamedArray& list : lists) {
        if (const std::size_t rows = list.array.rowCount(); rows > 0)
            (tellsItsSteps(list, hints) || isNamedAsScalar(list.name) ? told : flat).push_back(rows);
    }
    return told.empty() && !flat.empty() ? countAmongFlat(flat) : commonestOf(told);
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

void divideByKnownWidths(std::vector<NamedArray>& lists, const ColumnHints& hints)
{
    for (auto& [name, list] : lists) {
        const ColumnHint* hint = hintFor(hints, name);
        const auto width = static_cast<std::int64_t>(hint ? hint->stepWidth : 0);
        if (width > 1 && list.layout.splits.empty() && list.layout.shape.size() == 1)
            list.layout.shape = fitShape({-1, width}, list.values.size).value_or(list.layout.shape);
    }
}

/// The moments of a feature list such as "region/timestamp". None unless it has one for each step, and they never fall.
std::vector<std::int64_t> momentsIn(const NamedArray& list)
{
    const Array& clock = list.array;
    const bool isClock = list.name.ends_with("/timestamp") && isInteger(clock.dtype()) &&
                         clock.layout.splits.size() == 1 && clock.values.size == clock.rowCount();
    const std::vector<std::int64_t> moments = isClock ? idsOf(clock.values) : std::vector<std::int64_t>();
    return std::ranges::is_sorted(moments) ? moments : std::vector<std::int64_t>();
}

/// Row splits that give each of a list's steps to the frame that is nearest in time.
std::vector<std::int64_t> splitsByFrame(const std::vector<std::int64_t>& splits,
                                        const std::vector<std::int64_t>& moments,
                                        const std::vector<std::int64_t>& frames)
{
    std::vector<std::int64_t> byFrame = {0};
    for (std::size_t next = 1; next < frames.size(); ++next) {
        const std::int64_t halfway = std::midpoint(frames[next - 1], frames[next]);
        byFrame.push_back(splits[std::ranges::upper_bound(moments, halfway) - moments.begin()]);
    }
    byFrame.push_back(splits.back());
    return byFrame;
}

/// In a MediaSequence, each group of lists has its own clock, and annotations are often only on some frames.
void alignWithFrames(std::vector<NamedArray>& lists)
{
    const auto main = std::ranges::find(lists, "image/timestamp", &NamedArray::name);
    const std::vector<std::int64_t> frames = main == lists.end() ? std::vector<std::int64_t>() : momentsIn(*main);
    if (frames.empty())
        return;
    for (const NamedArray& clock : std::vector(lists)) {
        const std::vector<std::int64_t> moments = momentsIn(clock);
        if (moments.empty() || moments.size() == frames.size())
            continue;
        const std::string group = clock.name.substr(0, clock.name.rfind('/'));
        for (auto& [name, list] : lists) {
            if (isWithin(name, group) && list.layout.splits.size() == 1 && list.rowCount() == moments.size())
                list.layout.splits.front() = splitsByFrame(list.layout.splits.front(), moments, frames);
        }
    }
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
    divideByKnownWidths(steps.lists, info.hints);
    alignWithFrames(steps.lists);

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

void learnStepWidths(const RecordSet& records, RecordSetInfo& info, Progress& progress)
{
    constexpr RecordNumber enoughRecords = 32;
    constexpr std::size_t enoughBytes = 64 * MiB;
    std::map<std::string, std::vector<std::size_t>> widths;
    std::size_t bytes = 0;
    const auto work = [&](const Batch& batch) {
        std::vector<std::pair<std::string, std::size_t>> met;
        std::size_t ownBytes = 0;
        for (Row row = 0; row < batch.size(); ++row) {
            ownBytes += batch.records[row].payload.size();
            const Steps steps = Steps::of(cellsOf(batch, row), info);
            for (const auto& [name, list] : steps.lists) {
                const bool wasFlat = !tellsItsSteps({name, batch.cell(name, row).value()}, info.hints);
                if (wasFlat && steps.usualCount > 0 && list.rowCount() == steps.usualCount)
                    met.emplace_back(name, list.values.size / steps.usualCount);
            }
        }
        return [&, met, ownBytes] {
            for (const auto& [name, width] : met)
                widths[name].push_back(width);
            bytes += ownBytes;
            return bytes < enoughBytes;
        };
    };
    records.scan({.range = {0, enoughRecords}}, work, progress);
    for (const auto& [name, seen] : widths) {
        const std::size_t usual = commonestOf(seen);
        if (2 * std::ranges::count(seen, usual) > std::ssize(seen))
            info.hints[name].stepWidth = usual;
    }
}

} // namespace tensorscope
