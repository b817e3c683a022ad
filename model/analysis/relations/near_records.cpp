#include "model/analysis/relations/near_records.h"

#include "model/analysis/content/steps.h"
#include "model/analysis/relations/components.h"
#include "model/data/numbers.h"
#include "model/data/text.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

/// Much else is a list of floats of one length, and its name says so.
bool isLikelyLength(const std::string& column, std::uint64_t length)
{
    static const RE2 embedding("(?i)(^|[^a-z])(emb|vec)", RE2::Latin1);
    static const RE2 other("(?i)keypoint|landmark|box|mask|weight|padding|audio|wave|label", RE2::Latin1);
    if (RE2::PartialMatch(column, embedding))
        return length > 2;
    return length >= 16 && length <= Components::maxLength && !RE2::PartialMatch(column, other);
}

Array vectorOf(const RecordSet& records, const std::string& column, RecordNumber number, Progress& progress)
{
    std::optional<Record> record;
    const auto work = [&record](const Batch& batch) {
        return [&record, own = batch.size() > 0 ? std::optional(Record::copyOf(batch, 0)) : std::nullopt] {
            record = own;
            return !record;
        };
    };
    records.scan({ColumnChoice::only({column}), {number, std::max(number, number + 1)}}, work, progress);
    if (!record)
        throw Error("There is no record {}.", number);
    if (record->origin.damaged)
        throw Error("Record {} is damaged: {}", number, record->damage);
    const Array* cell = record->find(column);
    if (!cell || !isNumeric(cell->dtype()) || cell->values.size < 2)
        throw Error("Record {} has no list of numbers in \"{}\", so it has no neighbours.", number, column);
    return *cell;
}

} // namespace

bool holdsEmbeddings(const ColumnProfile& column, const RecordSetInfo& info)
{
    const ColumnHint* hint = hintFor(info.hints, column.key.name);
    const std::uint64_t length = column.usualLength;
    const bool isOneLength = column.usualLengthLead * 10 >= static_cast<std::int64_t>(column.present) * 8;
    const bool isOneRow = column.shape && std::ranges::contains(*column.shape, static_cast<std::int64_t>(length));
    const bool isList = !column.isRagged && !column.isSparse && (column.ranks.max == 1 || isOneRow);
    return isFloat(column.key.dtype) && isOneLength && isList && isLikelyLength(column.key.name, length) &&
           !(hint && hint->isRaster) && !isPerStep(info, column.key.name, {.layout = Layout::list(length)});
}

std::string NearRecords::remarkOnMisfits() const
{
    return misfits == 0 ? ""
                        : fmt::format("{} left out for having no vector of that length.",
                                      counted(misfits, "record") + (misfits == 1 ? " is" : " are"));
}

NearRecords nearestRecords(const RecordSet& all, const RecordSet& candidates, const std::string& column,
                           RecordNumber number, std::uint64_t count, Progress& progress)
{
    NearestSearch search(vectorOf(all, column, number, progress).values,
                         fmt::format("\"{}\" of record {}", column, number), count);
    std::atomic<std::uint64_t> compared = 0;
    const auto work = [&](const Batch& batch) {
        std::vector<Neighbour> found;
        std::vector<double> items(search.length());
        for (const auto& own : batch.columns) {
            for (std::size_t cell = 0; isNumeric(own->dtype()) && cell < own->cellCount(); ++cell) {
                const Values values = own->values(cell);
                if (values.size != items.size())
                    continue;
                convertNumbers(values, items.data());
                found.push_back({static_cast<std::int64_t>(batch.records[own->rowOf(cell)].number),
                                 search.cosineTo<double>(items)});
            }
        }
        compared += found.size();
        std::erase_if(found, [number](const Neighbour& each) { return std::cmp_equal(each.row, number); });
        search.add(std::move(found));
        return InOrder();
    };
    const ScanReport report = candidates.scan({.columns = ColumnChoice::only({column})}, work, progress);
    if (report.isProvisional)
        return nearestRecords(all, candidates, column, number, count, progress);
    return {search.take(), report.intact - compared, report};
}

} // namespace tensorscope
