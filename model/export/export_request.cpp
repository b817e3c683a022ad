#include "model/export/export_request.h"

#include "model/data/text.h"
#include "model/export/export.h"

#include <absl/strings/str_replace.h>

namespace tensorscope {
namespace {

class CommandText {
public:
    void addPath(const Path& path)
    {
        // A name must not pass for an option.
        m_words.push_back(shellQuoted(path.native().starts_with('-') ? "./" + path.native() : path.native()));
    }
    void addFlag(std::string_view option, bool isSet)
    {
        if (isSet)
            m_words.emplace_back(option);
    }
    void add(std::string_view option, const std::string& value)
    {
        if (!value.empty())
            m_words.push_back(fmt::format("{}{}{}", option, value.starts_with('-') ? '=' : ' ', shellQuoted(value)));
    }
    void addEach(std::string_view option, const std::vector<std::string>& values)
    {
        for (const std::string& value : values)
            add(option, value);
    }
    void addRows(RecordRange rows, const std::string& where, std::optional<std::uint64_t> limit)
    {
        if (rows != RecordRange())
            add("--rows",
                fmt::format("{}:{}", rows.first, rows.end == RecordRange::noEnd ? "" : std::to_string(rows.end)));
        add("--where", where);
        add("--limit", limit ? std::to_string(*limit) : "");
    }
    std::string text() const { return fmt::format("tscope export {}", fmt::join(m_words, " ")); }

private:
    std::vector<std::string> m_words;
};

} // namespace

ExportReport ExportRequest::run(const DataSet& data, Progress& progress, const std::vector<Finding>* findings) const
{
    if (const auto* stored = std::get_if<TensorSetPtr>(&data))
        return exportTensors(selectTensors(*stored, tensors, progress), options, progress);
    const bool keepsLists = options.format == ExportFormat::TfRecord || options.format == ExportFormat::TfRecordGzip;
    const RecordSetPtr selected = selectRecords(std::get<RecordSetPtr>(data), records, progress, findings,
                                                keepsLists ? ValueForm::ChosenDecodings : ValueForm::Decoded);
    return exportRecords(*withIdsNamed(selected, records.names), options, progress);
}

std::string ExportRequest::command() const
{
    CommandText command;
    for (const Path& path : paths)
        command.addPath(path);
    command.add("--split", split);
    command.add("--as", as.type);
    for (const Path& path : as.definitions)
        command.add("--proto", path);

    for (const Decoding& decoding : records.decodings)
        command.add("--decode", decoding.text());
    for (const NameFile& file : records.names)
        command.add(file.use == IdNames::Use::Labels ? "--labels" : "--vocab", file.column + "=" + file.path.string());
    command.addRows(records.rows, records.where, records.limit);
    std::vector<std::string> columns;
    for (const std::string& name : records.columns)
        columns.push_back(absl::StrReplaceAll(name, {{"\\", "\\\\"}, {",", "\\,"}}));
    command.add("--columns", fmt::format("{}", fmt::join(columns, ",")));

    command.addEach("--tensor", tensors.patterns);
    command.addEach("--exclude", tensors.exclusions);
    command.addRows(tensors.rows, tensors.where, tensors.limit);
    command.add("--slice", tensors.slice);
    command.addFlag("--weights-only", tensors.weightsOnly);
    command.addEach("--transpose", tensors.transposes);
    command.addFlag("--readable-names", tensors.readableNames);
    command.addEach("--rename", tensors.renames);
    command.add("--dtype", options.floatType ? dtypeName(*options.floatType) : "");

    const ExportFormatTraits& format = traitsOf(options.format);
    command.add("--format", format.suffix.empty() || !options.output.native().ends_with(format.suffix)
                                ? std::string(format.name)
                                : "");
    command.add("--shards", options.shards > 0 ? std::to_string(options.shards) : "");
    command.addFlag("--skip-damaged", options.skipsDamaged);
    command.addFlag("--raw-text", options.rawText);
    command.addFlag("--force", options.replaces);
    command.addFlag("-o", true);
    command.addPath(options.output);
    return command.text();
}

} // namespace tensorscope
