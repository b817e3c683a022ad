#pragma once

#include "model/io/spill_file.h"

#include <memory>
#include <vector>

namespace tensorscope {

/// Short texts that are seldom read again. Past the first megabyte or so they wait on disk. Thread-safe.
class TextStore {
public:
    /// Returns the place by which to read it.
    std::uint32_t append(std::string_view text);
    std::string read(std::uint32_t place, std::size_t size) const;

private:
    struct Block {
        std::string bytes;
        std::optional<std::uint64_t> spilledAt;
    };

    void spill(Block& block);

    mutable std::mutex m_mutex;
    std::vector<Block> m_blocks;
    std::shared_ptr<SpillFile> m_spill;
};

} // namespace tensorscope
