#include "model/io/buffer.h"
#include "model/io/checksum.h"
#include "model/io/descriptor.h"
#include "model/io/store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

namespace tensorscope {
namespace {

namespace fs = std::filesystem;

Descriptor openForReading(const Path& path)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

[[noreturn]] void failToOpen(const Path& path)
{
    if (errno == EACCES)
        throw Error(about(path), "no permission to read it. Ask its owner for access, or change it with chmod.");
    const bool isAbsent = errno == ENOENT;
    const std::string cause = lastSystemError();
    std::error_code isNoLink;
    if (const Path target = fs::read_symlink(path, isNoLink); isAbsent && !isNoLink)
        throw Error(about(path), "is a link to {}, which is not there.", target.string());
    throw Error(about(path), "cannot be opened: {}.", cause);
}

std::int64_t nanoseconds(const timespec& time)
{
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

/// It holds no descriptor, so thousands of shards fit any limit on open files. Bytes that are appended later are
/// allowed, and stay invisible.
class LocalFile final : public ByteSource {
public:
    explicit LocalFile(Path path) : m_path(std::move(path))
    {
        const Descriptor descriptor = openForReading(m_path);
        if (!descriptor.isOpen())
            failToOpen(m_path);
        m_stamp = stampOf(descriptor);
        m_endsHash = hashEnds(descriptor);
    }

    std::uint64_t size() const override { return m_stamp.size; }

    void read(std::uint64_t offset, std::span<char> out, const Progress& progress) const override
    {
        const Descriptor descriptor = openForReading(m_path);
        if (!descriptor.isOpen() && errno == ENOENT)
            throw Error(about(m_path), "was moved or deleted while it was open.");
        if (!descriptor.isOpen())
            failToOpen(m_path);
        // The look for a change comes after the read, so that it covers a change during the read.
        if (readFrom(descriptor, offset, out, progress) < out.size() || changeOf(descriptor) == FileChange::Rewritten)
            throw Error(about(m_path), "changed while it was open. Reload it.");
    }

    FileChange change(const Progress& /*progress*/) const override
    {
        const Descriptor descriptor = openForReading(m_path);
        return descriptor.isOpen() ? changeOf(descriptor) : FileChange::Gone;
    }

    std::string identity() const override
    {
        return fmt::format("{} {} {} {} {}", fullPath(m_path).string(), m_stamp.inode, m_stamp.size, m_stamp.changed,
                           m_endsHash);
    }

private:
    struct Stamp {
        std::uint64_t inode = 0;
        std::uint64_t size = 0;
        std::int64_t modified = 0;
        std::int64_t changed = 0;
    };

    Stamp stampOf(const Descriptor& descriptor) const
    {
        struct stat status = {};
        if (::fstat(descriptor.number(), &status) != 0)
            failToOpen(m_path);
        if (S_ISDIR(status.st_mode))
            throw Error(about(m_path), "is a folder, where a file is needed.");
        if (!S_ISREG(status.st_mode))
            throw Error(about(m_path), "is a pipe or a device, not a file. Save the data to a file first.");
        return {status.st_ino, static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
                nanoseconds(status.st_ctim)};
    }

    std::size_t readFrom(const Descriptor& descriptor, std::uint64_t offset, std::span<char> out,
                         const Progress& progress) const
    {
        constexpr std::size_t largestUninterrupted = 32 * MiB;
        std::size_t done = 0;
        while (done < out.size()) {
            progress.throwIfCancelled();
            const std::size_t wanted = std::min(out.size() - done, largestUninterrupted);
            const ssize_t count = ::pread(descriptor.number(), &out[done], wanted, static_cast<off_t>(offset + done));
            if (count == 0)
                break;
            if (count < 0 && errno != EINTR)
                throw Error(about(m_path), "cannot be read at byte {}: {}.", offset + done, lastSystemError());
            done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
        return done;
    }

    /// Tells a file that was appended to from one that was written again at greater length.
    std::uint64_t hashEnds(const Descriptor& descriptor) const
    {
        std::array<char, 2 * KiB> storage;
        const std::span end = std::span(storage).first(std::min<std::uint64_t>(storage.size(), size()));
        std::uint64_t hash = 0;
        for (const std::uint64_t offset : {std::uint64_t{0}, size() - end.size()})
            hash = hash64({end.data(), readFrom(descriptor, offset, end, Progress())}, hash);
        return hash;
    }

    FileChange changeOf(const Descriptor& descriptor) const
    {
        const Stamp now = stampOf(descriptor);
        if (now.inode != m_stamp.inode)
            return FileChange::Rewritten;
        if (now.size == m_stamp.size && now.modified == m_stamp.modified)
            return FileChange::None;
        return now.size > m_stamp.size && hashEnds(descriptor) == m_endsHash ? FileChange::Grown
                                                                             : FileChange::Rewritten;
    }

    Path m_path;
    Stamp m_stamp;
    std::uint64_t m_endsHash = 0;
};

class LocalStore final : public Store {
public:
    Entry entryAt(const Path& path, const Progress& /*progress*/) const override
    {
        struct stat status = {};
        if (::stat(path.c_str(), &status) != 0) {
            const bool isAbsent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
            const bool isLink = ::lstat(path.c_str(), &status) == 0;
            return {path, isAbsent && !isLink ? Entry::Kind::Missing : Entry::Kind::Unreadable};
        }
        if (S_ISREG(status.st_mode))
            return {path, Entry::Kind::File, static_cast<std::uint64_t>(status.st_size)};
        return {path, S_ISDIR(status.st_mode) ? Entry::Kind::Folder : Entry::Kind::Special};
    }

    std::vector<Entry> list(const Path& folder, const Progress& progress) const override
    {
        std::vector<Entry> entries;
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
            progress.throwIfCancelled();
            entries.push_back(entryAt(entry->path(), progress));
        }
        if (error == std::errc::permission_denied)
            throw Error(about(folder), "no permission to read this folder. Ask its owner for access.");
        if (error)
            throw Error(about(folder), "cannot be listed: {}.", error.message());
        return entries;
    }

    std::shared_ptr<const ByteSource> open(const Path& path, const Progress& /*progress*/) const override
    {
        return std::make_shared<LocalFile>(path);
    }

    Path realPath(const Path& path) const override
    {
        std::error_code error;
        const Path real = fs::weakly_canonical(fullPath(path), error);
        if (error)
            return fullPath(path);
        return real.has_filename() ? real : real.parent_path();
    }
};

} // namespace

const Store& storeOf(const Path& /*path*/)
{
    static const LocalStore local;
    return local;
}

} // namespace tensorscope
