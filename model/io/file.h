#pragma once

#include "model/io/buffer.h"

#include <cstdint>
#include <filesystem>
#include <span>

namespace tensorscope {

using Path = std::filesystem::path;

/// An input file as it was when it was opened. A cheap value that any thread may read from.
///
/// It holds no descriptor, so thousands of shards fit any limit on open files. Every read makes sure that the bytes
/// are still the ones first seen, and throws Error if not. Bytes appended later are allowed and stay invisible.
class File {
public:
    enum class Change : std::uint8_t { None, Grown, Rewritten, Gone };

    /// Throws Error, naming the cause, unless `path` is a readable regular file.
    explicit File(Path path);

    const Path& path() const { return m_path; }
    std::string name() const { return m_path.filename().string(); }
    std::uint64_t size() const { return m_stamp.size; }

    /// Fills `out` from `offset`, short only at the end of the file. Returns the number of bytes.
    std::size_t read(std::uint64_t offset, std::span<char> out) const;
    /// Up to `count` bytes; never allocates more than the file holds.
    Buffer read(std::uint64_t offset, std::uint64_t count) const;
    Buffer readAll() const { return read(0, size()); }

    Change change() const;
    /// Differs whenever the path, the inode, the size or the change time does.
    std::string identity() const;

private:
    struct Stamp {
        std::uint64_t inode = 0;
        std::uint64_t size = 0;
        std::int64_t modified = 0;
        std::int64_t changed = 0;
    };

    Stamp stampOf(int descriptor) const;
    std::size_t readFrom(int descriptor, std::uint64_t offset, std::span<char> out) const;
    std::uint64_t hashEnds(int descriptor) const;
    Change changeOf(int descriptor) const;

    Path m_path;
    Stamp m_stamp;
    std::uint64_t m_endsHash = 0;
};

} // namespace tensorscope
