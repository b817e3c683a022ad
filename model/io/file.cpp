#include "model/io/file.h"

#include "model/io/checksum.h"
#include "model/io/descriptor.h"
#include "model/io/error.h"
#include "model/io/folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

namespace tensorscope {
namespace {

Descriptor openForReading(const Path& path)
{
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

[[noreturn]] void failToOpen(const Path& path)
{
    if (errno == EACCES)
        throw Error("{}: no permission to read it. Ask its owner for access, or change it with chmod.", path.string());
    throw Error("{}: cannot be opened: {}.", path.string(), lastSystemError());
}

std::int64_t nanoseconds(const timespec& time)
{
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

} // namespace

File::File(Path path) : m_path(std::move(path))
{
    const Descriptor descriptor = openForReading(m_path);
    if (!descriptor.isOpen())
        failToOpen(m_path);
    m_stamp = stampOf(descriptor.number());
    m_endsHash = hashEnds(descriptor.number());
}

std::size_t File::read(std::uint64_t offset, std::span<char> out) const
{
    if (offset >= size() || out.empty())
        return 0;
    out = out.first(std::min<std::uint64_t>(out.size(), size() - offset));
    const Descriptor descriptor = openForReading(m_path);
    if (!descriptor.isOpen() && errno == ENOENT)
        throw Error("{}: was moved or deleted while it was open.", m_path.string());
    if (!descriptor.isOpen())
        failToOpen(m_path);
    // The look for a change comes after the read, so that it covers a change during the read.
    if (readFrom(descriptor.number(), offset, out) < out.size() || changeOf(descriptor.number()) == Change::Rewritten)
        throw Error("{}: changed while it was open. Reload it.", m_path.string());
    return out.size();
}

Buffer File::read(std::uint64_t offset, std::uint64_t count) const
{
    Buffer bytes(std::min(count, size() - std::min(offset, size())));
    read(offset, {bytes.data(), bytes.size()});
    return bytes;
}

File::Change File::change() const
{
    const Descriptor descriptor = openForReading(m_path);
    return descriptor.isOpen() ? changeOf(descriptor.number()) : Change::Gone;
}

std::string File::identity() const
{
    return fmt::format("{} {} {} {} {}", fullPath(m_path).string(), m_stamp.inode, m_stamp.size, m_stamp.changed,
                       m_endsHash);
}

File::Stamp File::stampOf(int descriptor) const
{
    struct stat status = {};
    if (::fstat(descriptor, &status) != 0)
        failToOpen(m_path);
    if (S_ISDIR(status.st_mode))
        throw Error("{}: is a folder, where a file is needed.", m_path.string());
    if (!S_ISREG(status.st_mode))
        throw Error("{}: is a pipe or a device, not a file. Save the data to a file first.", m_path.string());
    return {status.st_ino, static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

std::size_t File::readFrom(int descriptor, std::uint64_t offset, std::span<char> out) const
{
    std::size_t done = 0;
    while (done < out.size()) {
        const ssize_t count = ::pread(descriptor, &out[done], out.size() - done, static_cast<off_t>(offset + done));
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            throw Error("{}: cannot be read at byte {}: {}.", m_path.string(), offset + done, lastSystemError());
        done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
    return done;
}

/// Tells a file that was appended to from one that was written again at greater length.
std::uint64_t File::hashEnds(int descriptor) const
{
    std::array<char, 2 * KiB> storage;
    const std::span end = std::span(storage).first(std::min<std::uint64_t>(storage.size(), size()));
    std::uint64_t hash = 0;
    for (const std::uint64_t offset : {std::uint64_t{0}, size() - end.size()})
        hash = hash64({end.data(), readFrom(descriptor, offset, end)}, hash);
    return hash;
}

File::Change File::changeOf(int descriptor) const
{
    const Stamp now = stampOf(descriptor);
    if (now.inode != m_stamp.inode)
        return Change::Rewritten;
    if (now.size == m_stamp.size && now.modified == m_stamp.modified)
        return Change::None;
    return now.size > m_stamp.size && hashEnds(descriptor) == m_endsHash ? Change::Grown : Change::Rewritten;
}

} // namespace tensorscope
