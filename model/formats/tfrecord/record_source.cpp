#include "model/formats/tfrecord/record_source.h"

#include "model/data/text.h"
#include "model/formats/array_record/riegeli.h"
#include "model/formats/file_names.h"
#include "model/formats/foreign_files.h"
#include "model/formats/framing/codec_detection.h"
#include "model/formats/framing/frame.h"
#include "model/formats/tfds/tfds_folder.h"
#include "model/formats/tfrecord/record_files.h"
#include "model/formats/tfrecord/shard_names.h"

namespace tensorscope {
namespace {

/// Whether a file without one intact record is still best reported as damaged records: zeroed, or cut at its start.
bool looksRuined(const File& file, const Progress& progress)
{
    const std::string_view head = file.head().substr(0, frameHeaderBytes);
    const bool isLength =
        head.substr(std::min<std::size_t>(4, head.size()), 4).find_first_not_of('\0') == std::string_view::npos;
    const Codec codec = apparentCodec(file);
    if (codec == Codec::None)
        return isLength && (hasRecordName(file.path()) || (head.size() > 4 && head.size() < frameHeaderBytes));
    if (!hasRecordName(file.path()))
        return false;
    const std::unique_ptr<ByteStream> stream = ByteStream::open(file, codec, progress);
    stream->skip(16 * MiB);
    return !stream->takeFaults().empty();
}

/// Among other files, one whose name says records is taken whatever it holds, so that a ruined shard is reported
/// rather than passed over.
bool isRecordsByItself(const Path& path, Survey& survey)
{
    if (hasRecordName(path))
        return true;
    // Beam and Spark mark what is not data with an underscore, and some of it, such as _stats.pb, is framed as records.
    const bool isAboutTheData = path.filename().native().starts_with('_') && isCompanionFile(path);
    if (isAboutTheData || isSideFile(path))
        return false;
    const std::optional<File> file = survey.tryToOpen(path);
    if (!file || file->size() == 0)
        return false;
    const Progress& progress = survey.progress();
    if (riegeli::hasSignature(*file) || detectCodec(*file, progress))
        return true;
    return !isCompanionFile(path) && !explainForeignFile(*file, progress) &&
           detectCodecPastDamage(*file, 256 * KiB, progress);
}

/// The names of the files that are known to be records, by which a ruined one among them is known too.
class Siblings {
public:
    explicit Siblings(const std::vector<Path>& records)
    {
        for (const Path& path : records) {
            m_patterns.insert(namePattern(path));
            ++m_suffixes[path.extension()];
            m_haveSplitNames |= !splitNamedBy(path.filename().native()).empty();
        }
    }

    bool include(const Path& path, Survey& survey) const
    {
        if (m_patterns.contains(namePattern(path)))
            return true;
        const auto suffix = m_suffixes.find(path.extension());
        if (suffix == m_suffixes.end() || isCompanionFile(path))
            return false;
        const bool isNamedAsSplit = m_haveSplitNames && !splitNamedBy(path.filename().native()).empty();
        if (!path.has_extension() && !isNamedAsSplit)
            return false;
        const std::optional<File> file = survey.tryToOpen(path);
        if (!file)
            return true;
        // One that can be read may simply be something else, such as text or an archive.
        const std::string_view head = file->head();
        const bool isText =
            head.find('\0') == std::string_view::npos && isUtf8(head.substr(0, head.find_last_of(" \n,")));
        const bool isKnown =
            isText || apparentCodec(*file) != Codec::None || explainForeignFile(*file, survey.progress());
        return !isKnown && (isNamedAsSplit || suffix->second > 1);
    }

private:
    std::set<std::string> m_patterns;
    std::map<Path, std::size_t> m_suffixes;
    bool m_haveSplitNames = false;
};

/// A backup beside its original would count each record twice.
std::vector<std::string> leaveOutCopies(std::vector<Path>& records)
{
    const std::set<Path> all(records.begin(), records.end());
    std::vector<std::string> warnings;
    std::erase_if(records, [&](const Path& path) {
        const Path original = originalOfCopy(path);
        if (all.contains(original))
            warnings.push_back(
                fmt::format("{} is left out, as a copy of {}.", path.string(), original.filename().string()));
        return all.contains(original);
    });
    return warnings;
}

Source oneDataSet(const std::string& name, const std::vector<Path>& paths, RecordFiles files, const std::string& split)
{
    // One shard that the user names by itself is not missing its siblings.
    files.expectsAllShards = paths.size() > 1 || paths != files.paths;
    const auto opener = [files](const DecodeAs& as, Survey& survey) {
        return DataSet(openRecordFiles(files, as, survey));
    };
    return {.kind = Source::Kind::Records,
            .name = name,
            .paths = paths,
            .split = split,
            .opener = opener,
            .files = files.paths};
}

std::map<std::string, std::vector<Path>> groupBySplit(const std::vector<Path>& files,
                                                      const std::optional<TfdsFolder>& tfds)
{
    // Folders that name different splits say more than any word in the names of their files.
    std::set<std::string> ofFolders;
    for (const Path& file : files)
        ofFolders.insert(splitNamedBy(displayName(folderOf(file))));
    const bool spansFolders =
        std::ranges::any_of(files, [&](const Path& file) { return file.parent_path() != files.front().parent_path(); });
    const bool goesByFolders = ofFolders.size() > 1 && !ofFolders.contains("");

    std::map<std::string, std::vector<Path>> splits;
    for (const Path& file : files) {
        std::string split = tfds ? tfds->splitOf(file) : std::string();
        if (split.empty() && !goesByFolders)
            split = splitNamedBy(file.filename().native());
        if (split.empty() && spansFolders)
            split = splitNamedBy(displayName(folderOf(file)));
        splits[split].push_back(file);
    }
    return splits;
}

Source absentSplit(const Problem& problem, const std::string& split, const std::vector<Path>& paths)
{
    const auto opener = [problem](const DecodeAs&, Survey&) -> DataSet {
        throw Error(about(problem.file), "{}", problem.message);
    };
    return {.kind = Source::Kind::Records,
            .name = split,
            .paths = paths,
            .split = split,
            .needsSplit = true,
            .opener = opener,
            .isAbsent = true};
}

} // namespace

std::optional<Source> recogniseRecordFile(const Path& path, Survey& survey)
{
    if (!survey.isFile(path))
        return std::nullopt;
    const File& file = survey.open(path);
    const Progress& progress = survey.progress();
    if (!riegeli::hasSignature(file) && !detectCodec(file, progress)) {
        if (explainForeignFile(file, progress))
            return std::nullopt;
        if (!detectCodecPastDamage(file, 256 * MiB, progress) && !looksRuined(file, progress))
            return std::nullopt;
    }
    return recordSource(displayName(path), {path}, {path}, survey);
}

std::vector<Source> recordFilesAmong(const Path& folder, std::vector<Path>& files, Survey& survey)
{
    std::vector<Path> records;
    std::ranges::copy_if(files, std::back_inserter(records),
                         [&](const Path& path) { return isRecordsByItself(path, survey); });
    if (records.empty())
        return {};
    const Siblings siblings(records);
    const std::set<Path> certain(records.begin(), records.end());
    const auto others = std::stable_partition(files.begin(), files.end(), [&](const Path& path) {
        return certain.contains(path) || siblings.include(path, survey);
    });
    records.assign(files.begin(), others);
    files.erase(files.begin(), others);

    const std::vector<std::string> warnings = leaveOutCopies(records);
    Source source = recordSource(displayName(folder), {folder}, records, survey);
    source.warnings = warnings;
    return {source};
}

Source recordSource(const std::string& name, const std::vector<Path>& paths, const std::vector<Path>& files,
                    Survey& survey)
{
    const std::optional<TfdsFolder> tfds = TfdsFolder::read(folderOf(files.front()), survey);
    const std::map<std::string, std::vector<Path>> splits = groupBySplit(files, tfds);
    std::map<std::string, Problem> absent;
    if (tfds && paths.size() == 1 && survey.isFolder(paths.front()))
        absent = tfds->absentSplits(survey);
    if (splits.size() == 1 && absent.empty())
        return oneDataSet(name, paths, {files}, splits.begin()->first);

    RecordFiles pooled{files};
    for (const auto& [split, problem] : absent)
        pooled.problems.push_back(problem);
    Source all = oneDataSet(name, paths, pooled, "all");
    all.kind = Source::Kind::Splits;
    all.needsSplit = true;
    for (const auto& [split, members] : splits) {
        const std::string label = split.empty() ? "other" : split;
        all.children.emplace_back(oneDataSet(label, paths, {members}, label)).needsSplit = true;
    }
    std::ranges::stable_partition(all.children,
                                  [](const Source& child) { return commonSplitName(child.split) == "train"; });
    for (const auto& [split, problem] : absent)
        all.children.push_back(absentSplit(problem, split, paths));
    return all;
}

} // namespace tensorscope
