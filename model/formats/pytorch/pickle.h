#pragma once

#include "model/io/byte_cursor.h"
#include <deque>

namespace tensorscope {

inline constexpr std::uint64_t maxPickleBytes = 256 * MiB;
inline constexpr std::size_t maxPickleValues = 5'000'000;

/// A value of a pickle, as data. Where Python would import something or call it, this only notes what was asked.
struct Pickled {
    enum class Kind : std::uint8_t {
        None,
        Bool,
        Integer,
        Float,
        Text,
        Bytes,
        List, ///< Also a tuple or a set.
        Dict,
        Global,     ///< The text is "module.name".
        Call,       ///< The text is that of the global that is called, if it is one.
        Persistent, ///< Stands for something outside the pickle, which its items describe.
    };
    using Entry = std::pair<const Pickled*, const Pickled*>;

    Kind kind = Kind::None;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view text;
    std::vector<const Pickled*> items; ///< For a call, its arguments and then all that was appended.
    std::vector<Entry> entries;
    const Pickled* state = nullptr;

    bool isCallOf(std::string_view name) const { return kind == Kind::Call && text == name; }
    /// These throw Damage if it is not so.
    const Pickled& item(std::size_t position) const;
    std::int64_t asInteger() const;
    /// The entry with this text as its key, or null.
    const Pickled* find(std::string_view key) const;
};

/// One pickle, of any protocol. Its values may refer to each other in circles.
class Pickle {
public:
    /// Reads up to and including the STOP. Throws Damage.
    Pickle(ByteCursor& cursor, const Progress& progress);

    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    const Pickled& root() const { return *m_root; }
    const std::deque<Pickled>& values() const { return m_values; }

private:
    class Machine;

    std::deque<Pickled> m_values;
    std::deque<std::string> m_texts;
    const Pickled* m_root = nullptr;
};

} // namespace tensorscope
