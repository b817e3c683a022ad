#include "model/export/table_writer.h"

#include "model/formats/checkpoint/table.h"
#include "model/io/checksum.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

/// Every entry is a restart point with its whole key, which any reader accepts.
class BlockBuilder {
public:
    void add(std::string_view key, std::string_view value)
    {
        m_restarts.append(bytesOf(static_cast<std::uint32_t>(m_entries.size())));
        for (const std::size_t number : {std::size_t{0}, key.size(), value.size()})
            wire::appendVarint(m_entries, number);
        m_entries.append(key);
        m_entries.append(value);
    }

    std::size_t size() const { return m_entries.size(); }

    /// Writes the block, starts a new one, and returns the handle of the one written.
    std::string flush(FileSink& sink)
    {
        if (m_restarts.empty())
            m_restarts.append(bytesOf(std::uint32_t{0}));
        Buffer block = std::exchange(m_entries, {});
        block.append(m_restarts.view());
        block.append(bytesOf(static_cast<std::uint32_t>(m_restarts.size() / sizeof(std::uint32_t))));
        m_restarts.clear();
        Buffer handle;
        wire::appendVarint(handle, sink.size());
        wire::appendVarint(handle, block.size());
        block.append('\0'); // Not compressed.
        block.append(bytesOf(maskedCrc(block.view())));
        sink.write(block.view());
        return handle.toString();
    }

private:
    Buffer m_entries;
    Buffer m_restarts;
};

} // namespace

void writeTable(const std::map<std::string, std::string>& entries, FileSink& sink)
{
    BlockBuilder block;
    BlockBuilder index;
    for (const auto& [key, value] : entries) {
        block.add(key, value);
        if (block.size() >= 256 * KiB || key == entries.rbegin()->first)
            index.add(key, block.flush(sink));
    }
    std::string footer = BlockBuilder().flush(sink);
    footer += index.flush(sink);
    footer.resize(tableFooterBytes - tableMagic.size(), '\0');
    sink.write(footer + std::string(tableMagic));
}

} // namespace tensorscope
