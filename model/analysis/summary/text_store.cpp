#include "model/analysis/summary/text_store.h"

#include "model/io/buffer.h"

namespace tensorscope {
namespace {

constexpr std::size_t blockBytes = 128 * KiB;
constexpr std::size_t blocksInMemory = 8;

/// One for all the stores that are alive, so that many columns do not take many descriptors.
std::shared_ptr<SpillFile> sharedSpillFile()
{
    static std::mutex mutex;
    static std::weak_ptr<SpillFile> latest;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<SpillFile> file = latest.lock();
    if (!file) {
        file = std::make_shared<SpillFile>();
        latest = file;
    }
    return file;
}

} // namespace

std::uint32_t TextStore::append(std::string_view text)
{
    const std::scoped_lock lock(m_mutex);
    if (m_blocks.empty() || m_blocks.back().bytes.size() + text.size() >= blockBytes) {
        if (m_blocks.size() > blocksInMemory)
            spill(m_blocks.back());
        m_blocks.emplace_back();
    }
    const std::size_t place = (m_blocks.size() - 1) * blockBytes + m_blocks.back().bytes.size();
    m_blocks.back().bytes += text;
    return static_cast<std::uint32_t>(place);
}

std::string TextStore::read(std::uint32_t place, std::size_t size) const
{
    const std::scoped_lock lock(m_mutex);
    const Block& block = m_blocks[place / blockBytes];
    return block.spilledAt ? m_spill->read(*block.spilledAt + place % blockBytes, size)
                           : block.bytes.substr(place % blockBytes, size);
}

/// Where the disk has no room, the block stays.
void TextStore::spill(Block& block)
{
    if (!m_spill)
        m_spill = sharedSpillFile();
    block.spilledAt = m_spill->append(block.bytes);
    if (block.spilledAt)
        std::string().swap(block.bytes);
}

} // namespace tensorscope
