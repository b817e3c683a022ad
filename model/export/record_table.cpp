#include "model/export/record_table.h"

#include "model/export/delimited_text.h"
#include "model/export/row_cells.h"
#include "model/export/writers.h"

namespace tensorscope {

RecordTable::RecordTable(const std::vector<ColumnProfile>& columns, ExportJob& job) : m_job(job)
{
    for (const ColumnProfile& column : columns) {
        const auto [place, isNew] = m_places.emplace(column.key.name, Place{m_names.size()});
        if (isNew)
            m_names.push_back(column.key.name);
        place->second.isBare &= column.lengths.max <= 1 && !column.isRagged && !column.isSparse;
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
    // A column may first appear in the last record, so the header takes a pass of its own.
    DataSetProfile profile = profileRecords(records, ColumnChoice::all(), job.progress);
    job.accept(profile.report);
    profile.addUnseen(records.info());
    const RecordTable table(profile.columns, job);
    job.writeOneFile([&](Sink& sink) {
        sink.write(table.header().view());
        job.accept(
            records.scan({}, [&](const Batch& batch) { return writeLater(sink, table.rows(batch)); }, job.progress));
    });
}

} // namespace tensorscope
