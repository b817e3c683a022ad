#pragma once

#include "model/io/buffer.h"
#include "model/io/store.h"

namespace tensorscope {

/// An input as it was when it was opened, or a range of one. A cheap value that any thread may read from.
class File {
public:
    /// Throws Error, naming the cause, unless `path` is a readable regular file.
    File(Path path, const Progress& progress);

    /// Some of its bytes as a file of their own, such as a member of an archive. `path` is what messages call it.
    File range(std::uint64_t offset, std::uint64_t count, Path path, const Progress& progress) const;

    const Path& path() const { return m_path; }
    std::string name() const { return m_path.filename().string(); }
    std::uint64_t size() const { return m_size; }
    /// Its first few hundred bytes, by which formats are told apart.
    std::string_view head() const { return *m_head; }

    /// Fills `out` from `offset`, short only at the end of the file. Returns the number of bytes.
    std::size_t read(std::uint64_t offset, std::span<char> out, const Progress& progress) const;
    /// Up to `count` bytes; never allocates more than the file holds.
    Buffer read(std::uint64_t offset, std::uint64_t count, const Progress& progress) const;
    Buffer readAll(const Progress& progress) const { return read(0, size(), progress); }

    FileChange change(const Progress& progress) const { return m_source->change(progress); }
    /// Differs whenever the bytes may.
    std::string identity() const;

private:
    void readHead(const Progress& progress);

    Path m_path;
    std::shared_ptr<const ByteSource> m_source;
    std::uint64_t m_start = 0;
    std::uint64_t m_size = 0;
    std::shared_ptr<const std::string> m_head;
};

} // namespace tensorscope
