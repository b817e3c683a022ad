#include "model/items/near_record_list.h"

#include "model/items/cell_preview.h"
#include "model/loader/qt_text.h"

#include <ranges>

namespace tensorscope {
namespace {

constexpr std::size_t mostTellingColumns = 12;

struct NeighbourPreviews {
    std::vector<std::string> columns;
    std::map<std::pair<RecordNumber, std::string>, QString> texts;

    void add(const Batch& batch, const ColumnHints& hints)
    {
        for (Row row = 0; row < batch.size(); ++row) {
            for (const auto& [name, cell] : cellsOf(batch, row)) {
                const bool isTelling = cell.values.size == 1 || namesOf(hints, name);
                if (isTelling && columns.size() < mostTellingColumns && !std::ranges::contains(columns, name))
                    columns.push_back(name);
                if (std::ranges::contains(columns, name))
                    texts[{batch.records[row].number, name}] = previewCell(cell, hintFor(hints, name)).text;
            }
        }
    }
};

} // namespace

ListContent nearRecordList(const IndexedRecordSet& records, RecordNumber subject,
                           const std::vector<Neighbour>& neighbours, Progress& progress)
{
    std::map<RecordNumber, double> cosines = {{subject, 1}};
    ListContent list{{{QObject::tr("Record")}, {QObject::tr("Cosine")}}, {subject}};
    for (const auto& [row, cosine] : neighbours) {
        cosines[row] = cosine;
        list.items.push_back(row);
    }
    const auto previews = std::make_shared<NeighbourPreviews>();
    records.read(
        cosines | std::views::keys | std::ranges::to<std::vector>(), ColumnChoice::all(),
        [&](const Batch& batch) { previews->add(batch, records.info().hints); }, progress);
    std::ranges::sort(previews->columns);
    for (const std::string& name : previews->columns)
        list.headings.push_back(textHeading(shown(name, 60), 18));

    list.cell = [cosines, previews, subject](std::size_t record, int column) -> ListCell {
        if (column == 0)
            return ListCell::ofCount(record);
        if (column == 1)
            return {record == subject ? QObject::tr("itself") : QString::number(cosines.at(record), 'f', 4),
                    cosines.at(record)};
        const auto text = previews->texts.find({record, previews->columns[column - 2]});
        return text == previews->texts.end() ? ListCell() : ListCell{text->second};
    };
    return list;
}

} // namespace tensorscope
