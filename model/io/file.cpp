#include "model/io/file.h"

namespace tensorscope {

File::File(Path path, const Progress& progress)
    : m_path(std::move(path)), m_source(storeOf(m_path).open(m_path, progress)), m_size(m_source->size())
{
    readHead(progress);
}

File File::range(std::uint64_t offset, std::uint64_t count, Path path, const Progress& progress) const
{
    offset = std::min(offset, m_size);
    File part = *this;
    part.m_path = std::move(path);
    part.m_start += offset;
    part.m_size = std::min(count, m_size - offset);
    part.readHead(progress);
    return part;
}

void File::readHead(const Progress& progress)
{
    m_head = std::make_shared<const std::string>(read(0, 512, progress).view());
}

std::size_t File::read(std::uint64_t offset, std::span<char> out, const Progress& progress) const
{
    if (offset >= m_size || out.empty())
        return 0;
    out = out.first(std::min<std::uint64_t>(out.size(), m_size - offset));
    m_source->read(m_start + offset, out, progress);
    return out.size();
}

Buffer File::read(std::uint64_t offset, std::uint64_t count, const Progress& progress) const
{
    Buffer bytes(std::min(count, m_size - std::min(offset, m_size)));
    read(offset, {bytes.data(), bytes.size()}, progress);
    return bytes;
}

std::string File::identity() const
{
    return fmt::format("{} {} {}", m_source->identity(), m_start, m_size);
}

} // namespace tensorscope
