#pragma once

#include "model/io/file.h"
#include <map>
#include <optional>

namespace tensorscope {

/// Reads a FlatBuffer a few blocks at a time. The library needs all of one in memory, and a model's weights lie in
/// among its index. Every method throws Damage rather than leave the file.
class FlatFile {
public:
    FlatFile(const File& file, const Progress& progress);

    std::string bytesAt(std::uint64_t offset, std::uint64_t count);
    template <typename T>
    T at(std::uint64_t offset)
    {
        return load<T>(bytesAt(offset, sizeof(T)).data());
    }
    /// Where the offset that is stored there leads.
    std::uint64_t follow(std::uint64_t offset) { return offset + at<std::uint32_t>(offset); }
    std::uint64_t size() const { return m_file.size(); }

private:
    const File& m_file;
    const Progress& m_progress;
    std::map<std::uint64_t, Buffer> m_blocks;
    std::uint64_t m_bytesLeft; ///< Many offsets can lead to one long vector.
};

/// Fields go by their positions in the schema. One that is absent is zero or empty.
class FlatTable {
public:
    struct Vector {
        std::uint64_t start = 0;
        std::uint32_t count = 0;
    };

    FlatTable(FlatFile& file, std::uint64_t position) : m_file(&file), m_position(position) {}

    template <typename T>
    T number(int field) const
    {
        const std::optional<std::uint64_t> place = placeOf(field);
        return place ? m_file->at<T>(*place) : T();
    }
    Vector vector(int field) const;
    std::string text(int field) const;
    std::vector<std::int32_t> integers(int field) const;
    std::optional<FlatTable> table(int field) const;
    std::uint32_t count(int field) const;
    /// One of a vector of tables.
    FlatTable item(int field, std::uint32_t index) const;

private:
    std::optional<std::uint64_t> placeOf(int field) const;

    FlatFile* m_file;
    std::uint64_t m_position;
};

} // namespace tensorscope
