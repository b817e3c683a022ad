#include "model/export/export_preview.h"

#include "model/data/text.h"
#include "model/export/delimited_text.h"
#include "model/export/record_table.h"
#include "model/export/row_cells.h"
#include "model/formats/recognise.h"
#include "model/io/temporary_folder.h"
#include "model/query/tensor_selection.h"

#include "model/data/notation.h"
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr std::size_t previewLines = 200;

std::string remarkOn(const TensorInfo& tensor, ExportFormat format)
{
    if (format == ExportFormat::Safetensors && !isNumeric(tensor.dtype))
        return "   (will be left out)";
    const bool isRenamed = !tensor.originalName.empty() && tensor.originalName != tensor.name;
    return isRenamed ? "   ← " + printable(tensor.originalName, 200) : "";
}

std::string tensorLines(const TensorSetInfo& tensors, const ExportJob& job, std::uint64_t& bytes)
{
    constexpr std::uint64_t bytesOfNumberAsText = 12;
    std::string text;
    for (const TensorInfo& tensor : tensors.tensors) {
        const DType dtype = job.dtypeFor(tensor);
        bytes += !isNumeric(dtype)
                     ? tensor.bytes
                     : tensor.items() * (traitsOf(job.options.format).isText ? bytesOfNumberAsText : widthOf(dtype));
        if (&tensor < tensors.tensors.data() + previewLines)
            text += fmt::format("{}   {} {}{}\n", printable(tensor.name, 200), dtypeName(dtype),
                                shapeText(tensor.shape), remarkOn(tensor, job.options.format));
    }
    return tensors.tensors.size() > previewLines
               ? text + fmt::format("… and {} more\n", grouped(tensors.tensors.size() - previewLines))
               : text;
}

std::string firstLines(const Path& file, const Progress& progress)
{
    static const RE2 binary(R"("+base64"+: "+[^"]{40,}"*)", RE2::Latin1);
    std::string head = File(file, progress).read(0, 4 * MiB, progress).toString();
    RE2::GlobalReplace(&head, binary, "…");
    std::string text;
    for (const absl::string_view line : absl::StrSplit(head, '\n', absl::SkipEmpty()))
        text += printable({line.data(), line.size()}, 400) + '\n';
    return text;
}

std::string previewOfCell(const std::optional<Array>& cell, bool isScalar)
{
    if (!cell)
        return "null";
    constexpr std::size_t mostItems = 12;
    const Values values = cell->values;
    const auto isLarge = [](std::string_view string) { return string.size() > KiB; };
    if (values.dtype == DType::String && std::ranges::any_of(values.strings(), isLarge))
        return isScalar ? humanSize(values.strings().front().size()) : counted(values.size, "long string");
    if (values.size > mostItems && cell->layout.shape.size() + cell->layout.splits.size() > 1)
        return fmt::format("{} {}", dtypeName(values.dtype),
                           shapeText(cell->layout.uniformShape().value_or(cell->layout.shape)));
    Buffer text;
    if (isScalar)
        notation::appendItem(text, values, 0);
    else if (values.size > mostItems)
        notation::appendList(text, values.slice(0, mostItems));
    else
        notation::appendArray(text, *cell);
    std::string shown = text.toString();
    return printable(values.size > mostItems ? shown.insert(shown.size() - 1, ", …") : shown, 200);
}

std::vector<std::vector<std::string>> tableOf(const RecordSet& records, Progress& progress)
{
    DataSetProfile profile = profileRecords(records, ColumnChoice::all(), progress);
    profile.addUnseen(records.info());
    std::vector<std::string> names = profile.names();
    names.resize(std::min(names.size(), previewLines));
    std::vector<std::vector<std::string>> table(1);
    std::set<std::string> lists;
    for (const ColumnProfile& column : profile.columns) {
        if (column.present > 0 && (column.lengths.min != 1 || column.lengths.max != 1 || column.depths.max > 1))
            lists.insert(column.key.name);
    }
    for (const std::string& name : names)
        table.front().push_back(printable(name, 200));
    const auto work = [&](const Batch& batch) {
        std::vector<std::vector<std::string>> rows;
        for (Row row = 0; row < batch.size() && rows.size() < previewLines; ++row) {
            if (batch.records[row].damaged)
                continue;
            std::vector<std::string>& cells = rows.emplace_back();
            for (const std::string& name : names)
                cells.push_back(previewOfCell(batch.cell(name, row), !lists.contains(name)));
        }
        return [&table, rows] {
            table.insert(table.end(), rows.begin(), rows.end());
            return true;
        };
    };
    records.scan({.order = ScanOrder::Shown}, work, progress);
    return table;
}

} // namespace

ExportPreview previewExport(const DataSet& data, View view, const ExportOptions& options, std::uint64_t records,
                            Progress& progress, const std::shared_ptr<const std::vector<Finding>>& findings)
{
    ExportPreview preview;
    if (const auto* tensors = std::get_if<TensorSetPtr>(&data)) {
        preview.text =
            tensorLines(selectTensors(*tensors, view, progress)->info(), {options, progress}, preview.estimatedBytes);
        return preview;
    }
    if (view.sample)
        records = view.sample->percent
                      ? static_cast<std::uint64_t>(static_cast<double>(records) * *view.sample->percent / 100)
                      : std::min(records, view.sample->count);
    const TemporaryFolder temporary;
    const Path& folder = temporary.path();
    const ExportFormat format = options.format;
    constexpr std::uint64_t previewedRecords = 20;
    const std::uint64_t limit = view.limit.value_or(RecordRange::noEnd);
    view.limit = std::min(limit, previewedRecords);
    const ExportOptions trial{.output = folder / "preview",
                              .format = format,
                              .replaces = true,
                              .skipsDamaged = true,
                              .rawText = options.rawText,
                              .rawIds = options.rawIds,
                              .isTrial = true};
    ExportReport report = exportView(data, view, trial, progress, findings);
    if (isColumnar(format)) {
        const RecordReading reading = applyReading(std::get<IndexedRecordsPtr>(data), view, progress);
        preview.table = tableOf(*recordsToExport(reading, view, trial, progress, {.findings = findings}), progress);
        if (temporary.bytes() < 64 * KiB) { // So few rows are nearly all metadata.
            view.limit = std::min(limit, 200 * previewedRecords);
            report = exportView(data, view, trial, progress, findings);
        }
    }
    preview.estimatedBytes = temporary.bytes();
    if (report.count > 0 && records > report.count)
        preview.estimatedBytes = preview.estimatedBytes / report.count * records;

    if (format == ExportFormat::Npy || format == ExportFormat::Npz) {
        std::uint64_t ignored = 0;
        const DataSet arrays = recognise({trial.output.string()}, progress).open({}, progress);
        preview.text = fmt::format("For the first {}:\n", counted(report.count, "record")) +
                       tensorLines(std::get<TensorSetPtr>(arrays)->info(), {trial, progress}, ignored);
    } else if (format == ExportFormat::Files || traitsOf(format).isText) {
        preview.text = firstLines(format == ExportFormat::Files ? trial.output / "index.csv" : trial.output, progress);
    } else if (!isColumnar(format)) {
        const ExportOptions lines{.output = folder / "lines"};
        exportView(recognise({trial.output}, progress).open({}, progress), {}, lines, progress);
        preview.text = firstLines(lines.output, progress);
    }
    for (const std::string& note : report.notes)
        preview.text += printable(note) + '\n';
    return preview;
}

std::string recordsForClipboard(const RecordSet& records, Progress& progress)
{
    const ExportOptions options{.format = ExportFormat::Tsv};
    ExportJob job{options, progress};
    DataSetProfile profile = profileRecords(records, ColumnChoice::all(), progress);
    profile.addUnseen(records.info());
    const RecordTable table(profile.columns, job);
    const bool isOneCell = profile.records == 1 && profile.names().size() == 1;
    StringSink text;
    text.write(isOneCell ? std::string_view() : table.header().view());
    const auto work = [&](const Batch& batch) {
        return [&text, write = writeLater(text, table.rows(batch))] {
            if (text.text().size() > 64 * MiB)
                throw Error("That is too much for the clipboard. Export it instead.");
            return write();
        };
    };
    records.scan({.order = ScanOrder::Shown}, work, progress);
    return text.text().substr(0, text.text().size() - (isOneCell ? 1 : 0));
}

std::string textForClipboard(const std::string& text)
{
    return DelimitedText::wouldRun(text) ? "'" + text : text;
}

std::string matrixForClipboard(const Array& matrix)
{
    DelimitedText text({.format = ExportFormat::Tsv});
    for (std::size_t i = 0; i < matrix.values.size; ++i) {
        if (i > 0)
            i % matrix.layout.shape[1] == 0 ? text.endRow() : text.endCell();
        text.appendItem(matrix.values, i);
    }
    return text.take().toString();
}

} // namespace tensorscope
