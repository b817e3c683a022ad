#include "model/formats/tfrecord/record_source.h"

#include "model/formats/foreign_files.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/tfds/tfds_folder.h"
#include "model/formats/tfrecord/record_files.h"
#include "model/formats/tfrecord/shard_names.h"

#include <re2/re2.h>

namespace tensorscope {
namespace {

bool hasRecordName(const Path& path)
{
    static const RE2 pattern(R"((?i)\.(tfrec|tfr\b|records?\b)|-\d+-of-\d+(\.gz|\.gzip|\.zlib|\.snappy)?$)",
                             RE2::Latin1);
    return RE2::PartialMatch(path.filename().native(), pattern) && !isCompanionFile(path);
}

/// Among other files, one whose name says records is taken whatever it holds, so that a ruined shard is reported
/// rather than passed over.
bool isRecordsAmongOthers(const Path& path)
{
    if (hasRecordName(path))
        return true;
    try {
        const File file(path);
        if (file.size() == 0 || path.filename().native().starts_with('_'))
            return false;
        return detectCodec(file) ||
               (!isCompanionFile(path) && !explainForeignFile(file) && detectCodecPastDamage(file, 256 * KiB));
    } catch (const Error&) {
        return false;
    }
}

Source oneDataSet(const std::string& name, const std::vector<Path>& paths, const std::vector<Path>& files,
                  const std::string& split)
{
    // One shard that the user names by itself is not missing its siblings.
    const bool expectsAll = paths.size() > 1 || paths != files;
    const auto open = [files, expectsAll](const DecodeAs& as) {
        return DataSet(openRecordFiles(files, expectsAll, as));
    };
    return {.kind = Source::Kind::Records, .name = name, .paths = paths, .split = split, .open = open, .files = files};
}

} // namespace

std::optional<Source> recogniseRecordFile(const Path& path)
{
    if (!isFile(path))
        return std::nullopt;
    const File file(path);
    if (!detectCodec(file) && (explainForeignFile(file) ||
                               !(detectCodecPastDamage(file, 256 * MiB) || looksRuined(file, hasRecordName(path)))))
        return std::nullopt;
    return recordSource(displayName(path), {path}, {path});
}

std::vector<Source> recordFilesAmong(const Path& folder, std::vector<Path>& files)
{
    const auto others = std::stable_partition(files.begin(), files.end(), isRecordsAmongOthers);
    const std::vector<Path> records(files.begin(), others);
    files.erase(files.begin(), others);
    if (records.empty())
        return {};
    return {recordSource(displayName(folder), {folder}, records)};
}

Source recordSource(const std::string& name, const std::vector<Path>& paths, const std::vector<Path>& files)
{
    const std::optional<TfdsFolder> tfds = TfdsFolder::read(folderOf(files.front()));
    const bool spansFolders =
        std::ranges::any_of(files, [&](const Path& file) { return file.parent_path() != files.front().parent_path(); });
    std::map<std::string, std::vector<Path>> splits;
    for (const Path& file : files) {
        std::string split = tfds ? tfds->splitOf(file) : std::string();
        if (split.empty())
            split = splitNamedBy(file.filename().native());
        if (split.empty() && spansFolders)
            split = splitNamedBy(displayName(folderOf(file)));
        splits[split].push_back(file);
    }
    if (splits.size() == 1)
        return oneDataSet(name, paths, files, splits.begin()->first);

    Source all = oneDataSet(name, paths, files, "all");
    all.kind = Source::Kind::Splits;
    all.needsSplit = true;
    for (const auto& [split, members] : splits) {
        const std::string label = split.empty() ? "other" : split;
        all.children.emplace_back(oneDataSet(label, paths, members, label)).needsSplit = true;
    }
    std::ranges::stable_partition(all.children,
                                  [](const Source& child) { return commonSplitName(child.split) == "train"; });
    return all;
}

} // namespace tensorscope
