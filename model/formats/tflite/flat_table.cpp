#include "model/formats/tflite/flat_table.h"

namespace tensorscope {
namespace {

Damage outsideFile()
{
    return Damage("the file is cut short, or an offset in it is wrong");
}

} // namespace

FlatFile::FlatFile(const File& file, const Progress& progress)
    : m_file(file), m_progress(progress), m_bytesLeft(std::min<std::uint64_t>(32 * file.size() + MiB, GiB))
{
}

std::string FlatFile::bytesAt(std::uint64_t offset, std::uint64_t count)
{
    constexpr std::uint64_t blockSize = 4 * KiB;
    m_progress.throwIfCancelled();
    if (offset > size() || count > size() - offset)
        throw outsideFile();
    if (count > m_bytesLeft)
        throw PastLimit("its index refers to the same bytes too often");
    m_bytesLeft -= count;
    if (m_blocks.size() > 4096)
        m_blocks.clear();
    std::string bytes;
    while (bytes.size() < count) {
        const std::uint64_t next = offset + bytes.size();
        Buffer& block = m_blocks[next / blockSize];
        if (block.empty())
            block = m_file.read(next / blockSize * blockSize, blockSize, m_progress);
        bytes += block.view().substr(next % blockSize, count - bytes.size());
    }
    return bytes;
}

std::optional<std::uint64_t> FlatTable::placeOf(int field) const
{
    const std::uint64_t vtable = m_position - m_file->at<std::int32_t>(m_position);
    const std::uint64_t slot = 4 + 2 * static_cast<std::uint64_t>(field);
    const std::uint16_t offset =
        slot + 2 <= m_file->at<std::uint16_t>(vtable) ? m_file->at<std::uint16_t>(vtable + slot) : 0;
    return offset == 0 ? std::nullopt : std::optional(m_position + offset);
}

FlatTable::Vector FlatTable::vector(int field) const
{
    const std::optional<std::uint64_t> place = placeOf(field);
    if (!place)
        return {};
    const std::uint64_t start = m_file->follow(*place);
    return {start + 4, m_file->at<std::uint32_t>(start)};
}

std::string FlatTable::text(int field) const
{
    const Vector bytes = vector(field);
    return m_file->bytesAt(bytes.start, bytes.count);
}

std::vector<std::int32_t> FlatTable::integers(int field) const
{
    const Vector list = vector(field);
    const std::string bytes = m_file->bytesAt(list.start, std::uint64_t{list.count} * 4);
    std::vector<std::int32_t> numbers(list.count);
    bytes.copy(reinterpret_cast<char*>(numbers.data()), bytes.size());
    return numbers;
}

std::optional<FlatTable> FlatTable::table(int field) const
{
    const std::optional<std::uint64_t> place = placeOf(field);
    return place ? std::optional(FlatTable(*m_file, m_file->follow(*place))) : std::nullopt;
}

std::uint32_t FlatTable::count(int field) const
{
    const Vector list = vector(field);
    if (list.count > m_file->size() / 4)
        throw outsideFile();
    return list.count;
}

FlatTable FlatTable::item(int field, std::uint32_t index) const
{
    const Vector list = vector(field);
    if (index >= list.count)
        throw Damage("its index refers to an entry that it does not have");
    return {*m_file, m_file->follow(list.start + std::uint64_t{index} * 4)};
}

} // namespace tensorscope
