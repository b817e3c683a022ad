#include "model/io/sink.h"

#include "model/io/buffer.h"
#include "model/io/error.h"

#include <fcntl.h>
#include <poll.h>

namespace tensorscope {

FileSink::FileSink(Descriptor descriptor, std::string name, Target target)
    : m_descriptor(std::move(descriptor)), m_name(std::move(name)), m_target(target)
{
    if (!m_descriptor.isOpen())
        fail();
}

FileSink FileSink::standardOutput()
{
    return {Descriptor(::dup(STDOUT_FILENO)), "standard output", Target::Shared};
}

void FileSink::write(std::string_view bytes)
{
    m_size += bytes.size();
    while (!bytes.empty()) {
        const ssize_t count = ::write(m_descriptor.number(), bytes.data(), bytes.size());
        if (count < 0 && errno == EAGAIN) { // Whoever made the pipe may have made it non-blocking.
            pollfd writable{m_descriptor.number(), POLLOUT, 0};
            ::poll(&writable, 1, -1);
        } else if (count < 0 && errno != EINTR) {
            fail();
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    // The disk starts early, so the flush at the end has little left to wait for. Only a hint: failure is harmless.
    if (m_size - m_sentToDisk >= 8 * MiB) {
        ::sync_file_range(m_descriptor.number(), static_cast<off_t>(m_sentToDisk), 0, SYNC_FILE_RANGE_WRITE);
        m_sentToDisk = m_size;
    }
}

void FileSink::overwrite(std::uint64_t offset, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(m_descriptor.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno != EINTR)
            fail();
        const auto written = static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        bytes.remove_prefix(written);
        offset += written;
    }
}

void FileSink::restart()
{
    if (::ftruncate(m_descriptor.number(), 0) != 0 || ::lseek(m_descriptor.number(), 0, SEEK_SET) != 0)
        fail();
    m_size = m_sentToDisk = 0;
}

void FileSink::close()
{
    if (::close(m_descriptor.release()) != 0 && errno != EINTR)
        fail();
}

void FileSink::fail() const
{
    if (errno == EPIPE)
        throw Cancelled(); // The reader has had enough.
    throw Error("{}: cannot be written: {}.", m_name, lastSystemError());
}

} // namespace tensorscope
