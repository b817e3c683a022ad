#include "model/export/earlier_export.h"
#include "model/export/encoded_frames.h"
#include "model/export/record_table.h"
#include "model/export/safe_names.h"
#include "model/export/writers.h"
#include "model/formats/content/content_kind.h"

#include <deque>

namespace tensorscope {
namespace {

constexpr std::size_t longestListedText = 200;

struct FileToWrite {
    std::string name;
    std::string bytes;
};

/// A batch in which each bytes value is replaced by the name of its file.
Batch withFileNames(Batch batch, const std::map<std::string, std::string>& stems, std::deque<FileToWrite>& files)
{
    for (std::shared_ptr<const Column>& column : batch.columns) {
        if (column->dtype() != DType::String)
            continue;
        auto names = std::make_shared<Column>(column->key());
        for (std::size_t cell = 0; cell < column->cellCount(); ++cell) {
            const Array array = column->array(cell);
            for (std::size_t i = 0; i < array.values.size; ++i) {
                const std::string_view bytes = array.values.strings()[i];
                // Padded, so that the frames of a clip sort by their names.
                const std::size_t digits = std::to_string(array.values.size - 1).size();
                const std::string position = array.values.size > 1 ? fmt::format("@{:0{}}", i, digits) : "";
                const std::string name =
                    fmt::format("{}{}{}.{}", fileNameStart(batch.records[column->rowOf(cell)].number),
                                stems.at(column->name()), position, contentOf(bytes).extension);
                names->items().append(
                    bytesOf(std::string_view(files.emplace_back(FileToWrite{name, std::string(bytes)}).name)));
            }
            names->endCell(column->rowOf(cell), array.layout);
        }
        column = std::move(names);
    }
    return batch;
}

std::shared_ptr<Column> renamed(const Column& column, const ColumnKey& key)
{
    auto copy = std::make_shared<Column>(key);
    for (std::size_t cell = 0; cell < column.cellCount(); ++cell)
        copy->addCell(column.rowOf(cell), column.array(cell));
    return copy;
}

std::shared_ptr<Column> numberColumn(const ColumnKey& key, const Batch& batch)
{
    auto column = std::make_shared<Column>(key);
    for (Row row = 0; row < batch.size(); ++row) {
        if (batch.records[row].damaged)
            continue;
        column->items().append(bytesOf(batch.records[row].number));
        column->endCell(row);
    }
    return column;
}

} // namespace

void writeRecordFolder(const RecordSet& selected, ExportJob& job)
{
    const RecordSetPtr encoded = withFramesEncoded(selected);
    const RecordSet& records = *encoded;
    const Path& folder = job.options.output;
    job.output->createFolder(folder);
    for (const Path& older : filesListedByIndex(folder, job.progress))
        job.output->retire(older);
    DataSetProfile profile = profileRecords(records, ColumnChoice::all(), job.progress, ProfileText::Yes);
    job.accept(profile.report);

    SafeNames safeNames(SafeNames::Slashes::Replace);
    std::map<std::string, std::string> stems;
    for (const std::string& name : profile.names())
        stems[name] = safeNames.take(name);
    const auto unused = [&stems](std::string name) {
        while (stems.contains(name))
            name += '_';
        return name;
    };
    // Labels and captions are wanted in the index itself, beside the names of their files.
    std::map<std::string, ColumnKey> textKeys;
    for (ColumnProfile column : std::vector(profile.columns)) {
        if (column.strings == 0 || column.stringSizes.max > longestListedText)
            continue;
        const std::string name = std::exchange(column.key.name, unused(column.key.name + std::string(textColumnMark)));
        textKeys[name] = profile.columns.emplace_back(std::move(column)).key;
    }
    const ColumnKey numberKey{unused("record"), DType::UInt64};
    profile.columns.insert(profile.columns.begin(), {numberKey});

    const RecordTable table(profile.columns, job);
    FileSink index = job.output->create(folder / folderIndexName);
    index.write(table.header().view());
    const auto work = [&](const Batch& batch) {
        const auto files = std::make_shared<std::deque<FileToWrite>>();
        Batch listed = withFileNames(batch, stems, *files);
        listed.columns.push_back(numberColumn(numberKey, batch));
        for (const auto& column : batch.columns) {
            if (const auto key = textKeys.find(column->name());
                key != textKeys.end() && column->dtype() == DType::String)
                listed.columns.push_back(renamed(*column, key->second));
        }
        return [&, files, rows = table.rows(listed)] {
            for (const FileToWrite& file : *files) {
                FileSink sink = job.output->create(folder / file.name);
                sink.write(file.bytes);
                sink.close();
                job.progress.throwIfCancelled();
            }
            index.write(rows.view());
            return true;
        };
    };
    job.accept(records.scan({.order = ScanOrder::Shown}, work, job.progress));
    table.noteLosses();
    index.close();
}

} // namespace tensorscope
