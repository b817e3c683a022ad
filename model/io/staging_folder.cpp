#include "model/io/staging_folder.h"

#include "model/io/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace tensorscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stagingPattern = ".tensorscope-XXXXXX";

Descriptor openFolder(const Path& folder)
{
    return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

bool hasStagingName(const Path& path)
{
    const std::string name = path.filename();
    return name.size() == stagingPattern.size() && name.starts_with(stagingPattern.substr(0, stagingPattern.find('X')));
}

/// Whether it is as private as mkdtemp() makes it, and holds nothing but our numbered names.
bool holdsOnlyUnfinishedFiles(const Path& folder, const std::function<bool(const Path&)>& mustStay)
{
    struct stat status = {};
    if (::lstat(folder.c_str(), &status) != 0 || status.st_uid != ::geteuid() || (status.st_mode & 077) != 0)
        return false;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const bool isNumbered = entry->path().filename().native().find_first_not_of("0123456789") == std::string::npos;
        if ((entry.depth() == 0 && !isNumbered) || mustStay(entry->path()))
            return false;
    }
    return !error;
}

} // namespace

StagingFolder::StagingFolder(const Path& parent, const Path& shownAs)
{
    // Another program may take the folder for abandoned before it is locked.
    std::error_code ignored;
    while (!fs::exists(m_path, ignored)) {
        std::string name = parent / stagingPattern;
        if (!::mkdtemp(name.data()))
            throw Error("{}: cannot be written: {}.", shownAs.string(), lastSystemError());
        m_path = name;
        m_lock = openFolder(m_path);
        ::flock(m_lock.number(), LOCK_EX); // Where there are no locks, nothing is ever taken for abandoned either.
    }
}

StagingFolder::~StagingFolder()
{
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

void StagingFolder::removeAbandoned(const Path& parent, const std::function<bool(const Path&)>& mustStay)
{
    std::error_code error;
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
        if (!hasStagingName(entry->path()))
            continue;
        const Descriptor lock = openFolder(entry->path());
        const bool isFree = lock.isOpen() && ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0;
        std::error_code ignored;
        if (isFree && holdsOnlyUnfinishedFiles(entry->path(), mustStay))
            fs::remove_all(entry->path(), ignored);
    }
}

} // namespace tensorscope
