#include "model/io/folder_lock.h"

#include "model/io/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

namespace tensorscope {

FolderLock::FolderLock(const Path& folder)
{
    std::error_code error;
    std::filesystem::create_directories(folder.parent_path(), error);
    if (::mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST)
        m_descriptor = Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!m_descriptor.isOpen())
        throw Error(about(folder), "cannot be written: {}", error ? error.message() : lastSystemError());
    // A program that was stopped while it held the lock must not stop this one too.
    using namespace std::chrono_literals;
    for (int tries = 0; tries < 200 && ::flock(m_descriptor.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         ++tries)
        std::this_thread::sleep_for(10ms);
}

} // namespace tensorscope
