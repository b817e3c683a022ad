#include "model/export/record_table.h"

#include "model/export/delimited_text.h"
#include "model/export/row_cells.h"
#include "model/export/writers.h"

namespace tensorscope {
namespace {

bool fitsBareCells(const ColumnProfile& column)
{
    return column.lengths.max <= 1 && !column.isRagged && !column.isSparse;
}

ColumnProfile profileOf(const Column& column)
{
    ColumnProfile profile{column.key()};
    profile.add(column);
    return profile;
}

DataSetProfile profileFirstBatch(const RecordSet& records, Progress& progress)
{
    DataSetProfile first;
    const auto work = [&first](const Batch& batch) {
        std::vector<ColumnProfile> columns;
        for (const auto& column : batch.columns)
            columns.push_back(profileOf(*column));
        return [&first, columns] {
            first.columns = columns;
            return false;
        };
    };
    records.scan({}, work, progress);
    return first;
}

/// False, with part of the table written, if a record does not fit `profile`.
bool writeTableAs(DataSetProfile profile, const RecordSet& records, Sink& sink, ExportJob& job)
{
    profile.addUnseen(records.info());
    const RecordTable table(profile.columns, job);
    sink.write(table.header().view());
    bool fits = true;
    const auto work = [&](const Batch& batch) -> InOrder {
        if (table.holds(batch))
            return writeLater(sink, table.rows(batch));
        return [&fits] { return fits = false; };
    };
    const ScanReport report = records.scan({}, work, job.progress);
    if (fits)
        job.accept(report);
    return fits;
}

} // namespace

RecordTable::RecordTable(const std::vector<ColumnProfile>& columns, ExportJob& job) : m_job(job)
{
    for (const ColumnProfile& column : columns) {
        const auto [place, isNew] = m_places.emplace(column.key.name, Place{m_names.size()});
        if (isNew)
            m_names.push_back(column.key.name);
        place->second.isBare &= fitsBareCells(column);
    }
}

Buffer RecordTable::header() const
{
    DelimitedText text(m_job.options);
    if (!m_names.empty())
        text.appendRow(m_names);
    m_job.defusedCells += text.defused();
    return text.take();
}

bool RecordTable::holds(const Batch& batch) const
{
    return std::ranges::all_of(batch.columns, [this](const auto& column) {
        const auto place = m_places.find(column->name());
        return place != m_places.end() && (!place->second.isBare || fitsBareCells(profileOf(*column)));
    });
}

Buffer RecordTable::rows(const Batch& batch) const
{
    const RowCells cells(batch, ColumnOrder(m_names));
    std::vector<Place> places;
    for (const Column* column : cells.columns())
        places.push_back(m_places.at(column->name()));
    DelimitedText text(m_job.options);
    Buffer json;
    for (Row row = 0; row < batch.size(); ++row) {
        if (batch.records[row].damaged)
            continue;
        std::size_t position = 0;
        const auto moveTo = [&](std::size_t wanted) {
            for (; position < wanted; ++position)
                text.endCell();
        };
        cells.forEachName(row, [&](RowCells::Cells named) {
            const Place& place = places[named.front().column];
            moveTo(place.position);
            if (!place.isBare) {
                json.clear();
                cells.appendJson(json, named);
                text.appendQuoted(json.view());
            } else if (const Values values = cells.values(named.front()); values.size > 0) {
                text.appendItem(values, 0);
            }
        });
        moveTo(std::max<std::size_t>(m_names.size(), 1) - 1);
        text.endRow();
    }
    m_job.defusedCells += text.defused();
    return text.take();
}

void writeRecordTable(const RecordSet& records, ExportJob& job)
{
    job.writeOneFile([&](FileSink& sink) {
        // The first records nearly always show every column. But one may first appear in the last record, and then
        // the header takes a pass of its own.
        if (sink.canRestart()) {
            if (writeTableAs(profileFirstBatch(records, job.progress), records, sink, job))
                return;
            sink.restart();
            job.defusedCells = 0;
        }
        const DataSetProfile profile = profileRecords(records, ColumnChoice::all(), job.progress);
        job.accept(profile.report);
        if (!writeTableAs(profile, records, sink, job))
            throw Error("The records changed while they were being exported.");
    });
}

} // namespace tensorscope
