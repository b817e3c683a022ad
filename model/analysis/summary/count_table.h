#pragma once

#include <cstdint>
#include <vector>

namespace tensorscope {

/// How often each 64-bit key occurs. Open addressing, since a general hash table would take most of a summary's time.
class CountTable {
public:
    std::size_t size() const { return m_size; }
    void prefetch(std::uint64_t key) const { __builtin_prefetch(&m_entries[homeOf(key)]); }
    std::uint64_t countOf(std::uint64_t key) const { return m_entries[placeOf(key)].count; }

    /// Returns whether the key is new. `count` must not be 0.
    bool add(std::uint64_t key, std::uint64_t count = 1)
    {
        Entry& entry = m_entries[placeOf(key)];
        if (entry.count == 0) [[unlikely]] {
            insert(entry, {key, count});
            return true;
        }
        entry.count += count;
        return false;
    }

    /// Calls `visit` with each key and its count, in no fixed order.
    template <typename Visit>
    void forEach(Visit visit) const
    {
        for (const Entry& entry : m_entries) {
            if (entry.count > 0)
                visit(entry.key, entry.count);
        }
    }

    /// Makes room for that many keys.
    void reserve(std::size_t keys);

private:
    struct Entry {
        std::uint64_t key = 0;
        std::uint64_t count = 0;
    };

    std::size_t homeOf(std::uint64_t key) const { return (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> 40 & m_mask; }
    std::size_t placeOf(std::uint64_t key) const
    {
        std::size_t place = homeOf(key);
        while (m_entries[place].key != key && m_entries[place].count != 0)
            place = (place + 1) & m_mask;
        return place;
    }
    void insert(Entry& place, Entry entry);

    std::vector<Entry> m_entries = std::vector<Entry>(4);
    std::size_t m_mask = 3;
    std::size_t m_size = 0;
};

} // namespace tensorscope
