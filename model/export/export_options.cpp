#include "model/export/export_options.h"

#include "model/io/error.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

constexpr auto formatTable = std::to_array<ExportFormatTraits>({
    {ExportFormat::Parquet, "parquet", ".parquet", "Parquet", true, false, false},
    {ExportFormat::Arrow, "arrow", ".arrow", "Arrow", true, false, false},
    {ExportFormat::Csv, "csv", ".csv", "CSV", true, true, true},
    {ExportFormat::Tsv, "tsv", ".tsv", "TSV", true, true, true},
    {ExportFormat::JsonLines, "jsonl", ".jsonl", "JSON Lines", true, true, true},
    {ExportFormat::Npy, "npy", ".npy", "NumPy array", true, true, false},
    {ExportFormat::Npz, "npz", ".npz", "NumPy archive", true, true, false},
    {ExportFormat::TfRecord, "tfrecord", ".tfrecord", "TFRecord", true, false, false},
    {ExportFormat::TfRecordGzip, "tfrecord.gz", ".tfrecord.gz", "TFRecord with gzip", true, false, false},
    {ExportFormat::Files, "files", "", "Folder of files with an index", true, false, false},
    {ExportFormat::Safetensors, "safetensors", ".safetensors", "safetensors", false, true, false},
    {ExportFormat::Checkpoint, "checkpoint", "", "TensorFlow checkpoint", false, true, false},
});

} // namespace

std::span<const ExportFormatTraits> exportFormats()
{
    return formatTable;
}

const ExportFormatTraits& traitsOf(ExportFormat format)
{
    return formatTable.at(static_cast<std::size_t>(format));
}

std::vector<SplitShare> parseSplits(const std::string& text)
{
    static const RE2 form(R"(\s*([\w]+)\s*=\s*([\d.]+)%?\s*)");
    std::vector<SplitShare> splits;
    double sum = 0;
    for (const std::string& part : std::vector<std::string>(absl::StrSplit(text, ','))) {
        SplitShare split;
        if (!RE2::FullMatch(part, form, &split.name, &split.percent) ||
            std::ranges::count(splits, split.name, &SplitShare::name) > 0)
            throw Error("Write the splits as train=80,validation=10,test=10, each with a name of its own.");
        sum += split.percent;
        splits.push_back(split);
    }
    if (std::abs(sum - 100) > 1e-6)
        throw Error("The splits add up to {:g}%, and must come to 100%.", sum);
    return splits;
}

std::string splitsText(const std::vector<SplitShare>& splits)
{
    std::string text;
    for (const SplitShare& split : splits)
        text += fmt::format("{}{}={}", text.empty() ? "" : ",", split.name, split.percent);
    return text;
}

Path pathOfSplit(const Path& output, const std::string& split)
{
    std::string name = output.filename();
    const std::size_t suffix = name.rfind('.', name.ends_with(".gz") ? name.size() - 4 : name.size());
    return output.parent_path() / name.insert(std::min(suffix, name.size()), '-' + split);
}

ExportFormat chooseFormat(const std::string& name, const Path& output)
{
    std::string file = output.filename();
    if (const std::size_t plural = file.rfind(".tfrecords"); plural != std::string::npos)
        file.erase(plural + 9, 1);
    std::vector<std::string_view> names;
    for (const ExportFormatTraits& traits : formatTable) {
        const bool hasSuffix = !traits.suffix.empty() && absl::EndsWithIgnoreCase(file, std::string(traits.suffix));
        if (name == "tfrecord" && file.ends_with(".gz"))
            return ExportFormat::TfRecordGzip;
        if (name.empty() ? hasSuffix : name == traits.name)
            return traits.format;
        names.push_back(traits.name);
    }
    if (name.empty() && output == "-")
        return ExportFormat::JsonLines;
    const ErrorFields fields{.code = ErrorCode::FormatNeeded, .choices = {names.begin(), names.end()}};
    if (name.empty())
        throw Error(fields, "{}: its suffix does not say which format to write.", output.string());
    throw Error(fields, "There is no format \"{}\".", name);
}

} // namespace tensorscope
