#pragma once

#include "model/io/file.h"

namespace tensorscope {

/// Takes values off the front of a file or of bytes in memory. What is skipped is not read. Every method throws Damage
/// rather than go past the end.
class ByteCursor {
public:
    /// Both must outlive it.
    ByteCursor(const File& file, const Progress& progress) : m_file(&file), m_progress(&progress), m_size(file.size())
    {
    }
    explicit ByteCursor(std::string_view bytes) : m_ahead(bytes), m_size(bytes.size()) {}

    std::uint64_t position() const { return m_position; }
    std::uint64_t left() const { return m_size - m_position; }

    /// Valid until the next call.
    std::string_view take(std::uint64_t count)
    {
        if (count > m_ahead.size())
            fill(count);
        const std::string_view bytes = m_ahead.substr(0, count);
        m_ahead.remove_prefix(count);
        m_position += count;
        return bytes;
    }
    /// Little-endian.
    template <typename T>
    T take()
    {
        return load<T>(take(sizeof(T)).data());
    }
    std::uint64_t takeVarint();
    void skip(std::uint64_t count);
    /// For a count of things that each take some bytes, before room is made for them.
    void require(std::uint64_t count, std::uint64_t bytesEach = 1) const;

private:
    void fill(std::uint64_t count);

    const File* m_file = nullptr;
    const Progress* m_progress = nullptr;
    Buffer m_buffer;
    std::string_view m_ahead;
    std::uint64_t m_position = 0;
    std::uint64_t m_size = 0;
    std::size_t m_readAhead = 0;
};

} // namespace tensorscope
