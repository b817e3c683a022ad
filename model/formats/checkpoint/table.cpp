#include "model/formats/checkpoint/table.h"

#include "model/io/checksum.h"
#include "model/io/error.h"
#include "model/io/snappy.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

std::uint64_t takeTableNumber(std::string_view& bytes)
{
    const std::optional<std::uint64_t> number = wire::takeVarint(bytes);
    if (!number)
        throw Damage("a block of the table is malformed");
    return *number;
}

Table::Block takeHandle(std::string_view& bytes)
{
    Table::Block block;
    block.offset = takeTableNumber(bytes);
    block.size = takeTableNumber(bytes);
    return block;
}

} // namespace

bool Table::hasMagic(const File& file, const Progress& progress)
{
    return file.size() >= tableFooterBytes &&
           file.read(file.size() - tableMagic.size(), tableMagic.size(), progress).view() == tableMagic;
}

Table::Table(File file, const Progress& progress) : m_file(std::move(file))
{
    try {
        if (!hasMagic(m_file, progress))
            throw Damage("it does not end as an index does, so it is probably cut short");
        const Buffer footer = m_file.read(m_file.size() - tableFooterBytes, tableFooterBytes, progress);
        std::string_view handles = footer.view();
        takeHandle(handles);
        readBlock(
            takeHandle(handles),
            [this](const std::string& key, std::string_view value) {
                m_blocks.push_back(takeHandle(value));
                m_blocks.back().lastKey = key;
            },
            progress);
    } catch (const Damage& damage) {
        throw Error(about(m_file.path()), "cannot be read: {}. Copy it again, or use another save.", damage.what());
    }
}

const Table::Block* Table::blockFor(std::string_view key) const
{
    const auto found =
        std::ranges::partition_point(m_blocks, [key](const Block& block) { return block.lastKey < key; });
    return found == m_blocks.end() ? nullptr : &*found;
}

void Table::readBlock(const Block& block, const Visit& visit, const Progress& progress) const
{
    constexpr std::size_t trailerBytes = 5;
    if (block.size > m_file.size() || block.offset > m_file.size() ||
        block.offset + block.size + trailerBytes > m_file.size())
        throw Damage("a block of the table lies outside the file");
    const Buffer stored = m_file.read(block.offset, block.size + trailerBytes, progress);
    if (maskedCrc(stored.view().substr(0, block.size + 1)) != load<std::uint32_t>(stored.data() + block.size + 1))
        throw Damage("a block of the table does not match its checksum");

    std::string_view entries = stored.view().substr(0, block.size);
    const char compression = stored.view()[block.size];
    const std::optional<Buffer> decoded = compression == 1 ? unsnappy(entries) : std::nullopt;
    if (compression != 0 && !decoded)
        throw Damage("a block of the table cannot be decompressed");
    entries = decoded ? decoded->view() : entries;

    const std::uint64_t restarts = entries.size() < 4 ? 0 : load<std::uint32_t>(entries.data() + entries.size() - 4);
    if ((restarts + 1) * 4 > entries.size())
        throw Damage("a block of the table is malformed");
    entries.remove_suffix((restarts + 1) * 4);
    for (std::string key; !entries.empty();) {
        const std::uint64_t shared = takeTableNumber(entries);
        const std::uint64_t unshared = takeTableNumber(entries);
        const std::uint64_t valueSize = takeTableNumber(entries);
        if (shared > key.size() || unshared > entries.size() || valueSize > entries.size() - unshared)
            throw Damage("a block of the table is malformed");
        key.replace(shared, std::string::npos, entries.substr(0, unshared));
        visit(key, entries.substr(unshared, valueSize));
        entries.remove_prefix(unshared + valueSize);
    }
}

} // namespace tensorscope
