#include "model/io/output.h"

#include "model/io/error.h"
#include "model/io/path.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace tensorscope {
namespace {

namespace fs = std::filesystem;

std::optional<struct stat> statusOf(const Path& path)
{
    struct stat status = {};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

[[noreturn]] void failToWrite(const Path& target)
{
    throw Error("{}: cannot be written: {}.", target.string(), lastSystemError());
}

/// Writing to a link replaces what it points to, as a shell's redirection would.
Path throughLinks(const Path& target)
{
    std::error_code error;
    const Path resolved = fs::weakly_canonical(fs::absolute(target), error);
    if (error)
        throw Error("{}: cannot be written: {}.", target.string(), error.message());
    return resolved.has_filename() ? resolved : resolved.parent_path();
}

FileSink createNew(const Path& path, const Path& shownAs)
{
    std::string name = shownAs.string();
    return {Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)), std::move(name)};
}

void synchronise(const Path& path, const Path& shownAs, int (*call)(int))
{
    const Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!descriptor.isOpen() || (call(descriptor.number()) != 0 && errno != EINVAL))
        failToWrite(shownAs);
}

} // namespace

Output::Output(const std::vector<Path>& inputs, Existing existing) : m_existing(existing)
{
    for (const Path& input : inputs) {
        if (const auto status = statusOf(input))
            m_inputs.emplace(status->st_dev, status->st_ino);
    }
}

bool Output::isInput(const Path& path) const
{
    const std::optional<struct stat> status = statusOf(path);
    return status && m_inputs.contains({status->st_dev, status->st_ino});
}

void Output::removeAbandonedWork(const Path& folder) const
{
    StagingFolder::removeAbandoned(folder, [this](const Path& path) { return isInput(path); });
}

void Output::refuseInput(const Path& target) const
{
    if (isInput(target))
        throw Error("{}: is one of the inputs, which are never overwritten. Choose another name.", target.string());
}

void Output::checkTarget(const Path& target) const
{
    const auto status = target == "-" ? std::nullopt : statusOf(target);
    if (!status)
        return;
    refuseInput(target);
    if (S_ISDIR(status->st_mode))
        throw Error("{}: is a folder. Give the name of a file.", target.string());
    if (S_ISREG(status->st_mode) && m_existing == Existing::Refuse)
        throw Error(about(target, ErrorCode::OutputExists), "exists already.");
}

bool Output::isStaged(const Path& target)
{
    return target != "-" && !(statusOf(target) && fs::is_other(target));
}

FileSink Output::create(const Path& target)
{
    if (target == "-")
        return FileSink::standardOutput();
    checkTarget(target);
    const auto older = statusOf(target);
    if (older && !S_ISREG(older->st_mode)) // A device or a pipe has no content to keep.
        return {Descriptor(::open(target.c_str(), O_WRONLY | O_CLOEXEC)), target.string(), FileSink::Target::Shared};
    return createNew(stage(target), target);
}

Path Output::stage(const Path& target)
{
    const Path place = throughLinks(target);
    if (place.parent_path() == m_newFolder.target)
        return m_newFolder.staged / place.filename();
    m_moves.push_back({nextStagedName(place), place});
    return m_moves.back().staged;
}

void Output::createFolder(const Path& folder)
{
    if (folder == "-" || (statusOf(folder) && !fs::is_directory(folder)))
        throw Error("{}: is not a folder. Choose another name.", folder.string());
    if (statusOf(folder)) {
        removeAbandonedWork(folder);
        if (m_existing == Existing::Refuse && !fs::is_empty(folder))
            throw Error(about(folder, ErrorCode::FolderExists), "exists already.");
        return;
    }
    const Path place = throughLinks(folder);
    m_newFolder = {nextStagedName(place), place};
    if (::mkdir(m_newFolder.staged.c_str(), 0777) != 0)
        failToWrite(folder);
    m_moves.push_back(m_newFolder);
}

std::pair<Path, FileSink> Output::createScratch(const Path& target)
{
    const bool isOnDisk = target != "-" && (!statusOf(target) || fs::is_regular_file(target));
    const Path path = nextStagedName(isOnDisk ? throughLinks(target) : fs::temp_directory_path() / "output");
    return {path, createNew(path, target)};
}

Path Output::nextStagedName(const Path& target)
{
    for (StagingFolder& folder : m_stagingFolders) {
        if (folder.path().parent_path() == target.parent_path())
            return folder.nextName();
    }
    removeAbandonedWork(target.parent_path());
    return m_stagingFolders.emplace_back(target.parent_path(), target).nextName();
}

void Output::retire(const Path& older)
{
    if (isInput(older))
        throw Error("{}: is one of the inputs, and would pass for a part of this export. Choose another name.",
                    older.string());
    if (m_existing != Existing::Replace)
        throw Error(about(older, ErrorCode::OutputExists), "is left from an earlier export.");
    m_retired.push_back(throughLinks(folderOf(older)) / older.filename());
}

void Output::flush() const
{
    // One flush of the file system is far quicker than thousands of files one by one.
    if (m_moves.size() > 64 || !m_newFolder.target.empty()) {
        for (const StagingFolder& folder : m_stagingFolders)
            synchronise(folder.path(), folder.path().parent_path(), ::syncfs);
        return;
    }
    for (const Move& move : m_moves)
        synchronise(move.staged, move.target, ::fsync);
}

void Output::commit(const Progress& progress)
{
    flush();
    progress.throwIfCancelled();
    std::vector<Move> done;
    const auto move = [&done](const Path& from, const Path& to, const Path& target) {
        if (::rename(from.c_str(), to.c_str()) != 0)
            failToWrite(target);
        done.push_back({from, to});
    };
    try {
        for (const auto& [staged, target] : m_moves) {
            checkTarget(target);
            if (const auto older = statusOf(target)) {
                ::chmod(staged.c_str(), older->st_mode & 0777); // A private file stays private.
                if (m_moves.size() + m_retired.size() > 1)
                    move(target, withSuffix(staged, ".older"), target);
            }
            move(staged, target, target);
        }
        std::set<Path> written;
        for (const Move& each : m_moves)
            written.insert(each.target);
        for (const Path& older : m_retired) {
            if (fs::exists(fs::symlink_status(older)) && !written.contains(throughLinks(older)))
                move(older, withSuffix(nextStagedName(older), ".older"), older);
        }
    } catch (const Error&) {
        std::error_code ignored;
        for (auto undone = done.rbegin(); undone != done.rend(); ++undone)
            fs::rename(undone->target, undone->staged, ignored);
        throw;
    }
    for (const StagingFolder& folder : m_stagingFolders)
        synchronise(folder.path().parent_path(), folder.path().parent_path(), ::fsync);
    m_moves.clear();
    m_retired.clear();
}

void saveBytes(const Path& target, std::string_view bytes, const std::vector<Path>& inputs, bool replaces)
{
    Output output(inputs, replaces ? Output::Existing::Replace : Output::Existing::Refuse);
    FileSink sink = output.create(target);
    sink.write(bytes);
    sink.close();
    output.commit();
}

} // namespace tensorscope
