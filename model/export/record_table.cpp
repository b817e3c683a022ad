#include "model/export/record_table.h"

#include "model/data/number_text.h"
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
    const ScanReport report = records.scan({.order = ScanOrder::Shown}, work, job.progress);
    if (fits) {
        job.accept(report);
        table.noteLosses();
    }
    return fits;
}

} // namespace

RecordTable::RecordTable(const std::vector<ColumnProfile>& columns, ExportJob& job) : m_job(job)
{
    for (const ColumnProfile& column : columns) {
        const auto [place, isNew] = m_places.try_emplace(column.key.name);
        if (isNew) {
            place->second.position = m_names.size();
            m_names.push_back(column.key.name);
        }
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

void RecordTable::Place::note(std::span<const Column* const> columns, Row intactRows) const
{
    std::size_t cells = 0;
    for (const Column* column : columns) {
        cells += column->cellCount();
        if (column->values().size < column->cellCount())
            hasEmptyList = true;
        if (column->values().size == 0)
            continue;
        if (column->dtype() != DType::String) {
            hasNumbers = true;
            continue;
        }
        hasText = true;
        if (std::ranges::any_of(column->values().strings(), &std::string_view::empty))
            hasEmptyString = true;
    }
    if (cells < intactRows)
        hasAbsence = true;
}

void RecordTable::noteLosses() const
{
    for (const auto& [name, place] : m_places) {
        if (!place.isBare)
            continue;
        if (place.hasEmptyList && place.hasAbsence)
            m_job.note(fmt::format("\"{}\" is an empty list in some records and absent from others, and both are an "
                                   "empty cell. JSON Lines keeps them apart.",
                                   name));
        else if (place.hasEmptyString && (place.hasEmptyList || place.hasAbsence))
            m_job.note(fmt::format("\"{}\" is an empty string in some records and absent from others, which most "
                                   "readers take for the same. JSON Lines keeps them apart.",
                                   name));
        if (place.hasText && place.hasNumbers)
            m_job.note(fmt::format("\"{}\" is text in some records and numbers in others, which a cell does not "
                                   "tell apart. JSON Lines does.",
                                   name));
    }
}

/// The text of one column of a batch, back to back.
struct RecordTable::Cells {
    struct Size {
        Row row;
        std::size_t bytes;
    };

    Buffer text;
    std::vector<Size> sizes; ///< Ends with one for a row past the last.
};

RecordTable::Cells RecordTable::cellsOf(std::span<const Column* const> columns, bool isBare, Row rowCount) const
{
    std::vector<Cells::Size> sizes;
    DelimitedText text(m_job.options);
    if (isBare && columns.size() == 1 && columns.front()->isScalar()) {
        const Column& column = *columns.front();
        const Values values = column.values();
        sizes.assign(values.size + 1, {rowCount, 0});
        if (isPlainNumber(values.dtype)) {
            Buffer numbers;
            std::vector<std::uint8_t> own(values.size);
            appendNumbers(numbers, values, {}, own.data());
            for (std::size_t cell = 0; cell < values.size; ++cell)
                sizes[cell] = {column.rowOf(cell), own[cell]};
            return {std::move(numbers), std::move(sizes)};
        }
        for (std::size_t cell = 0, start = 0; cell < values.size; ++cell, start = text.size()) {
            if (values.dtype == DType::String)
                text.appendText(values.strings()[cell]);
            else
                text.appendItem(values, cell);
            sizes[cell] = {column.rowOf(cell), text.size() - start};
        }
    } else {
        const RowCells cells({columns.begin(), columns.end()}, rowCount);
        Buffer json;
        for (Row row = 0; row < rowCount; ++row) {
            cells.forEachName(row, [&](RowCells::Cells named) {
                const std::size_t start = text.size();
                if (!isBare) {
                    json.clear();
                    cells.appendJson(json, named);
                    text.appendQuoted(json.view());
                } else if (const Values values = cells.values(named.front()); values.size > 0) {
                    text.appendItem(values, 0);
                }
                sizes.push_back({row, text.size() - start});
            });
        }
        sizes.push_back({rowCount, 0});
    }
    m_job.defusedCells += text.defused();
    return {text.take(), std::move(sizes)};
}

/// Formats column by column, where one value is much like the next, and then interleaves the texts.
Buffer RecordTable::rows(const Batch& batch) const
{
    constexpr std::size_t stride = 16; // Copying a fixed size takes no branch. The next cell overwrites the excess.
    std::map<std::size_t, std::vector<const Column*>> byPosition;
    for (const Column* column : ColumnOrder({}).sorted(batch))
        byPosition[m_places.at(column->name()).position].push_back(column);
    const Row intactRows = batch.intactCount();
    for (const auto& [name, place] : m_places) {
        const auto found = byPosition.find(place.position);
        place.note(found == byPosition.end() ? std::span<const Column*>() : found->second, intactRows);
    }
    byPosition.try_emplace(std::max<std::size_t>(m_names.size(), 1) - 1);

    struct Cursor {
        const char* text;
        const Cells::Size* size;
        std::size_t emptyBefore;
    };
    std::vector<Cells> all;
    std::vector<Cursor> cursors;
    all.reserve(byPosition.size());
    std::size_t bytes = batch.size() * (m_names.size() + 3) + stride;
    for (std::size_t position = 0; const auto& [own, columns] : byPosition) {
        Cells& cells =
            all.emplace_back(cellsOf(columns, !columns.empty() && m_places.at(m_names[own]).isBare, batch.size()));
        bytes += cells.text.size();
        cells.text.room(stride);
        cursors.push_back({cells.text.data(), cells.sizes.data(), own - std::exchange(position, own + 1)});
    }

    const char delimiter = DelimitedText(m_job.options).delimiter();
    Buffer table;
    char* out = table.room(bytes);
    for (Row row = 0; row < batch.size(); ++row) {
        if (batch.records[row].damaged)
            continue;
        const char* const start = out;
        for (Cursor& cursor : cursors) {
            const bool isThere = cursor.size->row == row;
            const std::size_t size = cursor.size->bytes * isThere;
            out = std::fill_n(out, cursor.emptyBefore, delimiter);
            if (size <= stride)
                std::memcpy(out, cursor.text, stride);
            else
                std::memcpy(out, cursor.text, size);
            cursor.text += size;
            cursor.size += isThere;
            out += size;
            *out++ = delimiter;
        }
        if (--out == start) // Readers skip a line that is blank.
            out = std::fill_n(out, 2, '"');
        *out++ = '\n';
    }
    table.endAt(out);
    return table;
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
