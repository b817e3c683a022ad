#pragma once

#include "model/data/problem.h"
#include "model/io/file.h"

#include <functional>

namespace tensorscope {

inline constexpr std::string_view tableMagic = "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
inline constexpr std::size_t tableFooterBytes = 48;

/// The sorted key-value file that holds a bundle's index, or all of a V1 checkpoint.
class Table {
public:
    struct Block {
        std::string lastKey; ///< No key in the block is greater.
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    using Visit = std::function<void(const std::string& key, std::string_view value)>;

    static bool hasMagic(const File& file, const Progress& progress);
    /// Throws Error if the footer or the list of blocks is damaged, since nothing can be found without them.
    Table(File file, const Progress& progress);

    const std::vector<Block>& blocks() const { return m_blocks; }
    /// The block that holds `key` if any does.
    const Block* blockFor(std::string_view key) const;
    /// Throws Damage, before any call of `visit`, if the block fails its checksum.
    void readBlock(const Block& block, const Visit& visit, const Progress& progress) const;

private:
    File m_file;
    std::vector<Block> m_blocks;
};

} // namespace tensorscope
