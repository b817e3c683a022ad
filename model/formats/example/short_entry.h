#pragma once

#include "model/io/buffer.h"

#include <optional>
#include <vector>

namespace tensorscope {

/// An entry of an Example's map, with its tag and length, if it has under 128 bytes.
///
/// Writers all spell one the same way: the key, then a Feature with one list that has one run of bytes. All that comes
/// before that run is the entry's head, and a data set has few different heads. So each is parsed once, and known by
/// three words from then on.
class ShortEntry {
public:
    struct Words {
        std::uint64_t first = 0;
        std::uint64_t middle = 0;
        std::uint64_t last = 0;
    };

    /// Whether `bytes` start with lengths that leave room for a head. Nothing else is checked.
    static bool mayStart(std::string_view bytes)
    {
        if (bytes.size() < 4) [[unlikely]]
            return false;
        const std::size_t size = static_cast<std::uint8_t>(bytes[1]) + 2;
        return size < 130 && size <= bytes.size() && static_cast<std::uint8_t>(bytes[3]) + overhead <= size;
    }

    explicit ShortEntry(const char* start)
        : m_start(start), m_size(static_cast<std::uint8_t>(start[1]) + 2),
          m_keySize(static_cast<std::uint8_t>(start[3])),
          m_words{load<std::uint64_t>(start), load<std::uint64_t>(start + std::max<std::size_t>(m_keySize, 6) - 6),
                  load<std::uint64_t>(start + m_keySize + 2)}
    {
    }

    std::size_t size() const { return m_size; }
    std::string_view key() const { return {m_start + 4, m_keySize}; }
    /// The field number of the list.
    unsigned kind() const { return m_words.last >> 35 & 3; }
    std::string_view run() const { return {m_start + overhead + m_keySize, m_size - overhead - m_keySize}; }

    const Words& words() const { return m_words; }
    bool areWordsWholeHead() const { return m_keySize + overhead <= sizeof m_words; }

    bool isSpeltAsUsual() const
    {
        // From the low byte up: the Feature's tag and length, the list's, and the run's.
        const std::uint64_t usual = 0x000a'0202'0412 + run().size() * 0x0100'0100'0100 + (kind() << 19);
        return m_start[0] == '\x0a' && m_start[2] == '\x0a' && kind() != 0 && m_words.last >> 16 == usual;
    }

    std::uint64_t hash() const
    {
        constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
        std::uint64_t mixed = m_words.first * odd + m_words.last;
        for (std::size_t i = 8; i + 6 < m_keySize; i += 8) // Long keys often differ only in the middle.
            mixed = std::rotl(mixed, 23) * odd + load<std::uint64_t>(m_start + i);
        return (mixed ^ std::rotl(m_words.middle, 29)) * odd;
    }

private:
    static constexpr std::size_t overhead = 10; ///< Five tags and five lengths.

    const char* m_start;
    std::size_t m_size;
    std::size_t m_keySize;
    Words m_words;
};

/// The heads that have been met, each with its key's Slot, which has a `name`. Open addressing, since a general hash
/// table would take longer than all the rest of decoding.
template <typename Slot>
class KnownEntries {
public:
    Slot* find(const ShortEntry& entry) const
    {
        const ShortEntry::Words& words = entry.words();
        for (std::size_t place = entry.hash() >> m_shift;; ++place) {
            const Head& head = m_heads[place];
            if (head.words.first == words.first && head.words.last == words.last && head.words.middle == words.middle &&
                (entry.areWordsWholeHead() || head.slot->name == entry.key())) [[likely]]
                return head.slot;
            if (!head.slot)
                return nullptr;
        }
    }

    void add(const ShortEntry& entry, Slot& slot)
    {
        if (m_count == capacity()) {
            if (m_shift == 64 - mostBits)
                return;   // The rest are parsed each time.
            m_shift -= 2; // The heads are soon met again.
            m_heads.assign(tableSize(), {});
            m_count = 0;
        }
        std::size_t place = entry.hash() >> m_shift;
        while (m_heads[place].slot)
            ++place;
        m_heads[place] = {entry.words(), &slot};
        ++m_count;
    }

private:
    struct Head {
        ShortEntry::Words words;
        Slot* slot = nullptr;
    };

    static constexpr int mostBits = 18;

    std::size_t capacity() const { return std::size_t{1} << (64 - m_shift - (m_shift == 64 - mostBits ? 1 : 4)); }
    /// With room at the end, so that a search never has to wrap around.
    std::size_t tableSize() const { return (std::size_t{1} << (64 - m_shift)) + capacity() + 1; }

    int m_shift = 64 - 8;
    std::size_t m_count = 0;
    std::vector<Head> m_heads = std::vector<Head>(tableSize());
};

} // namespace tensorscope
