#pragma once

#include "model/io/file.h"
#include <optional>
#include <vector>

namespace tensorscope {

/// Riegeli's chunks, which a header interrupts at every 64 KiB of the file. Offsets are those in the file.
namespace riegeli {

inline constexpr std::uint64_t blockSize = 64 * KiB;
inline constexpr std::uint64_t firstChunk = 64; ///< After the signature.

bool hasSignature(const File& file);

struct ChunkHeader {
    std::uint64_t offset = 0;
    std::uint64_t dataSize = 0;
    std::uint64_t dataHash = 0;
    char type = 0;
    std::uint64_t records = 0;
    std::uint64_t decodedSize = 0;

    std::uint64_t end() const;
    bool isTransposed() const { return type == 't'; }
};

/// The records of one chunk, which point into `bytes`.
struct DecodedChunk {
    Buffer bytes;
    std::vector<std::string_view> records;
};

/// A stretch of a file in memory.
class Window {
public:
    Window(const File& file, std::uint64_t offset, std::uint64_t end, const Progress& progress);

    /// Nothing unless one with a true hash is there.
    std::optional<ChunkHeader> headerAt(std::uint64_t offset) const;
    /// Throws Damage, or PastLimit for what may well be intact.
    DecodedChunk decode(const ChunkHeader& header) const;
    /// The offsets of the block headers whose hashes are wrong. No record is lost to those.
    std::vector<std::uint64_t> damagedBlocks() const;
    /// Where the chunk ends that the block header at the start of this window interrupts, if it is intact.
    std::optional<std::uint64_t> endOfInterruptedChunk() const;

private:
    Buffer chunkBytes(std::uint64_t chunk, std::uint64_t count) const;

    std::uint64_t m_offset;
    Buffer m_bytes;
};

std::optional<ChunkHeader> readHeader(const File& file, std::uint64_t offset, const Progress& progress);
/// Throws Damage.
DecodedChunk readChunk(const File& file, std::uint64_t offset, const Progress& progress);

} // namespace riegeli

} // namespace tensorscope
