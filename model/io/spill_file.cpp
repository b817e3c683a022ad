#include "model/io/spill_file.h"

#include <fcntl.h>

#include <filesystem>

namespace tensorscope {

std::optional<std::uint64_t> SpillFile::append(std::string_view bytes)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_descriptor.isOpen()) {
        std::error_code ignored;
        std::string name = std::filesystem::temp_directory_path(ignored) / "tensorscope-XXXXXX";
        m_descriptor = Descriptor(ignored ? -1 : ::mkostemp(name.data(), O_CLOEXEC));
        if (!m_descriptor.isOpen())
            return std::nullopt;
        ::unlink(name.c_str());
    }
    if (::pwrite(m_descriptor.number(), bytes.data(), bytes.size(), static_cast<off_t>(m_size)) != std::ssize(bytes))
        return std::nullopt;
    return std::exchange(m_size, m_size + bytes.size());
}

std::string SpillFile::read(std::uint64_t offset, std::size_t count) const
{
    std::string bytes(count, '\0');
    if (::pread(m_descriptor.number(), bytes.data(), count, static_cast<off_t>(offset)) != std::ssize(bytes))
        bytes.clear();
    return bytes;
}

} // namespace tensorscope
