#include "model/data/record_set.h"

#include "model/data/row_set.h"

namespace tensorscope {

std::vector<Path> RecordSetInfo::inputs() const
{
    std::vector<Path> paths = otherInputs;
    for (const RecordFile& each : files)
        paths.push_back(each.file.path());
    return paths;
}

std::uint64_t RecordSetInfo::storedBytes() const
{
    std::uint64_t total = 0;
    for (const RecordFile& each : files)
        total += each.file.size();
    return total;
}

ColumnChoice ColumnChoice::only(const std::vector<std::string>& names)
{
    ColumnChoice choice;
    choice.m_names.emplace(names.begin(), names.end());
    return choice;
}

ColumnChoice ColumnChoice::with(const std::vector<std::string>& names) const
{
    ColumnChoice wider = *this;
    if (wider.m_names)
        wider.m_names->insert(names.begin(), names.end());
    return wider;
}

void ColumnChoice::applyTo(Batch& batch) const
{
    std::erase_if(batch.columns, [this](const auto& column) { return !includes(column->name()); });
}

const ColumnHint* hintFor(const ColumnHints& hints, std::string_view column)
{
    const auto found = hints.find(column);
    return found == hints.end() ? nullptr : &found->second;
}

Array withHint(Array cell, const ColumnHint* hint)
{
    if (!hint || !hint->shape || cell.layout.shape.size() != 1 || !cell.layout.splits.empty())
        return cell;
    cell.layout.shape = fitShape(*hint->shape, cell.values.size).value_or(cell.layout.shape);
    return cell;
}

const IdNames* namesOf(const ColumnHints& hints, std::string_view column)
{
    const ColumnHint* hint = hintFor(hints, column);
    return hint ? hint->names.get() : nullptr;
}

const IdNames* vocabularyOf(const ColumnHints& hints, std::string_view column)
{
    const IdNames* names = namesOf(hints, column);
    return names && names->use == IdNames::Use::Vocabulary ? names : nullptr;
}

const IdNames* labelsOf(const ColumnHints& hints, std::string_view column)
{
    const IdNames* names = namesOf(hints, column);
    return names && names->use == IdNames::Use::Labels ? names : nullptr;
}

ScanReport checkAllRecords(const RecordSet& records, Progress& progress)
{
    const ScanRequest request{.columns = ColumnChoice::only({}), .order = ScanOrder::Any};
    const ScanReport report = records.scan(request, [](const Batch&) { return InOrder(); }, progress);
    return report.isProvisional ? checkAllRecords(records, progress) : report;
}

Record readRecord(const IndexedRecordSet& records, RecordNumber number, Progress& progress)
{
    std::optional<Record> record;
    const auto keep = [&record](const Batch& batch) {
        if (batch.size() > 0)
            record = Record::copyOf(batch, 0);
    };
    records.read(std::span(&number, 1), ColumnChoice::all(), keep, progress);
    if (!record)
        throw Error("There is no record {}.", number);
    return std::move(*record);
}

RowSet intactNumbersOf(const RecordSet& records, Progress& progress)
{
    RowSet numbers;
    const auto work = [&numbers](const Batch& batch) {
        return [&numbers, origins = batch.records] {
            for (const RecordOrigin& origin : origins) {
                if (!origin.damaged)
                    numbers.add(origin.number);
            }
            return true;
        };
    };
    const bool isProvisional = records.scan({.columns = ColumnChoice::only({})}, work, progress).isProvisional;
    return isProvisional ? intactNumbersOf(records, progress) : numbers;
}

} // namespace tensorscope
