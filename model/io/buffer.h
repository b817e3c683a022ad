#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <utility>

namespace tensorscope {

static_assert(std::endian::native == std::endian::little, "values are used as they are stored");

inline constexpr std::size_t KiB = 1024;
inline constexpr std::size_t MiB = 1024 * KiB;
inline constexpr std::size_t GiB = 1024 * MiB;

/// Reads a little-endian value from an address of any alignment.
template <typename T>
T load(const char* bytes)
{
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename T>
std::string_view bytesOf(const T& value)
{
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Growing bytes. Unlike a vector it never fills memory that is about to be written, which hot loops cannot afford.
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) { resize(size); }
    Buffer(const Buffer& other) { append(other.view()); }
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer other) noexcept
    {
        swap(other);
        return *this;
    }
    ~Buffer() { std::free(m_data); }

    char* data() { return m_data; }
    const char* data() const { return m_data; }
    std::size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    std::string_view view() const { return {m_data, m_size}; }
    std::string toString() const { return std::string(view()); }

    void clear() { m_size = 0; }
    void resize(std::size_t size)
    {
        if (size > m_capacity)
            grow(size);
        m_size = size;
    }

    /// Makes room for `count` more bytes and returns where they go. endAt() then says how many were written.
    char* room(std::size_t count)
    {
        if (count > m_capacity - m_size) [[unlikely]]
            grow(m_size + count);
        return m_data + m_size;
    }
    void endAt(const char* end) { m_size = static_cast<std::size_t>(end - m_data); }

    char* extend(std::size_t count)
    {
        char* place = room(count);
        m_size += count;
        return place;
    }
    void append(char byte) { *extend(1) = byte; }
    void append(std::string_view bytes)
    {
        if (!bytes.empty())
            std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
    }

private:
    void swap(Buffer& other) noexcept
    {
        std::swap(m_data, other.m_data);
        std::swap(m_size, other.m_size);
        std::swap(m_capacity, other.m_capacity);
    }

    [[gnu::noinline]] void grow(std::size_t needed)
    {
        const std::size_t capacity = std::max(needed, m_capacity * 2);
        void* grown = std::realloc(m_data, capacity);
        if (!grown)
            throw std::bad_alloc();
        m_data = static_cast<char*>(grown);
        m_capacity = capacity;
    }

    char* m_data = nullptr;
    std::size_t m_size = 0;
    std::size_t m_capacity = 0;
};

} // namespace tensorscope
