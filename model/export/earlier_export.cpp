#include "model/export/earlier_export.h"

#include "model/io/path.h"

#include <absl/strings/numbers.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using CsvRow = std::vector<std::string>;

void forEachCsvRow(const File& file, const std::function<void(const CsvRow&)>& visit, const Progress& progress)
{
    CsvRow row(1);
    bool isQuoted = false;
    char previous = '\0';
    for (std::uint64_t offset = 0; offset < file.size(); offset += MiB) {
        const Buffer bytes = file.read(offset, MiB, progress);
        for (const char byte : bytes.view()) {
            if (byte == '"') {
                if (!isQuoted && previous == '"')
                    row.back() += byte;
                isQuoted = !isQuoted;
            } else if (isQuoted || (byte != ',' && byte != '\n' && byte != '\r')) {
                row.back() += byte;
            } else if (byte == ',') {
                row.emplace_back();
            } else {
                visit(row);
                row.assign(1, {});
            }
            previous = byte;
        }
    }
    visit(row);
}

/// A cell is one name, or lists of them in JSON.
std::vector<std::string> namesInCell(const std::string& cell)
{
    if (!cell.starts_with('['))
        return {cell};
    static const RE2 quoted(R"re("([^"]*)")re", RE2::Latin1); // Our names have nothing that JSON would escape.
    std::vector<std::string> names;
    re2::StringPiece rest(cell);
    for (std::string name; RE2::FindAndConsume(&rest, quoted, &name);)
        names.push_back(name);
    return names;
}

bool isTextColumn(const std::string& name, const CsvRow& header)
{
    const std::size_t mark = name.rfind(textColumnMark);
    return mark != std::string::npos && std::ranges::count(header, name.substr(0, mark)) > 0;
}

} // namespace

ShardStem ShardStem::ofRecordFile(const Path& output)
{
    const std::string name = output.filename();
    const std::size_t beforeGzip = name.ends_with(".gz") ? name.size() - 3 : name.size();
    const std::size_t suffix = std::min(name.rfind(".tfrecord"), beforeGzip);
    return {output.parent_path() / (name.substr(0, suffix) + "-"), name.substr(suffix)};
}

Path ShardStem::pathOf(std::uint32_t shard, std::uint32_t count) const
{
    return withSuffix(before, fmt::format("{:05}-of-{:05}{}", shard, count, after));
}

std::vector<Path> ShardStem::existingShards(const Progress& progress) const
{
    const RE2 pattern(RE2::QuoteMeta(before.filename().native()) + R"(\d{5}-of-\d{5})" + RE2::QuoteMeta(after),
                      RE2::Latin1);
    std::vector<Path> shards;
    for (const Path& file : Survey(progress).filesIn(folderOf(before))) {
        if (RE2::FullMatch(file.filename().native(), pattern))
            shards.push_back(before.parent_path() / file.filename());
    }
    return shards;
}

std::string fileNameStart(std::uint64_t record)
{
    return fmt::format("{:08}-", record);
}

std::vector<Path> filesListedByIndex(const Path& folder, const Progress& progress)
{
    Survey survey(progress);
    if (!survey.isFile(folder / folderIndexName))
        return {};
    CsvRow header;
    std::vector<Path> files;
    forEachCsvRow(
        survey.open(folder / folderIndexName),
        [&](const CsvRow& row) {
            std::uint64_t record = 0;
            if (header.empty())
                header = row;
            if (row.size() != header.size() || !absl::SimpleAtoi(row.front(), &record))
                return;
            for (std::size_t column = 1; column < row.size(); ++column) {
                if (isTextColumn(header[column], header))
                    continue;
                for (const std::string& name : namesInCell(row[column])) {
                    const bool isOurs = name.starts_with(fileNameStart(record)) && name.find('/') == std::string::npos;
                    if (isOurs && survey.isFile(folder / name))
                        files.push_back(folder / name);
                }
            }
        },
        progress);
    return files;
}

} // namespace tensorscope
