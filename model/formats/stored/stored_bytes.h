#pragma once

#include "model/io/spill_file.h"
#include "model/io/zip.h"
#include <map>

namespace tensorscope {

/// The bytes of a file, or of a member of a zip archive, from any offset. Thread-safe.
class StoredBytes {
public:
    explicit StoredBytes(File file);
    /// Deflate cannot be entered in the middle, so a compressed member is unpacked into `spill` when it is first read.
    StoredBytes(File archive, ZipMember member, bool hasChecksum, std::shared_ptr<SpillFile> spill);

    const File& file() const { return m_file; }
    std::uint64_t size() const { return m_member.size; }
    /// Where a byte lies in the file, unless it is compressed.
    std::optional<std::uint64_t> placeOf(std::uint64_t offset) const;
    /// Empty if these bytes are all there.
    std::string shortfall(std::uint64_t offset, std::uint64_t count) const;

    /// These throw Damage.
    void read(std::uint64_t offset, std::span<char> out, const Progress& progress) const;
    Buffer read(std::uint64_t offset, std::uint64_t count, const Progress& progress) const;
    /// Holds all the bytes against their checksum. What read() has given is not read again.
    void check(const Progress& progress) const;

private:
    struct Stretch {
        std::uint64_t size;
        std::uint32_t crc;
    };

    void unpack(const Progress& progress) const;
    void noteRead(std::uint64_t offset, std::string_view bytes) const;
    std::optional<std::pair<std::uint64_t, std::uint64_t>> nextGap(std::uint64_t from) const;

    File m_file;
    ZipMember m_member;
    bool m_hasChecksum = false;
    std::shared_ptr<SpillFile> m_spill;
    mutable std::mutex m_mutex;
    mutable std::vector<std::uint64_t> m_spilled;    ///< Where each block of a deflated member went.
    mutable std::map<std::uint64_t, Stretch> m_seen; ///< By offset. Neighbours are joined, and none overlap.
};

using StoredBytesPtr = std::shared_ptr<const StoredBytes>;

} // namespace tensorscope
