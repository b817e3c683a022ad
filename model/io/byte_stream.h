#pragma once

#include "model/io/file.h"

#include <memory>
#include <optional>
#include <vector>

namespace tensorscope {

enum class Codec : std::uint8_t { None, Gzip, Zlib, Snappy };

std::string_view codecName(Codec codec);

/// All that it takes to go on decoding from the middle of a file.
struct RestartPoint {
    std::uint64_t position = 0;       ///< In the decoded bytes.
    std::uint64_t storedPosition = 0; ///< In the file.
    std::string state;                ///< The decoder's own.
};

/// Damage to the compressed form itself.
struct StreamFault {
    std::uint64_t position = 0; ///< Where, in the decoded bytes, something is wrong or missing.
    std::string cause;
    /// Set where the bytes from here up to `position` may be wrong without its showing.
    std::optional<std::uint64_t> doubtfulFrom;
};

/// The decoded bytes of one file, front to back. It reads on past damage wherever the codec allows.
class ByteStream {
public:
    static std::unique_ptr<ByteStream> open(const File& file, Codec codec, const Progress& progress,
                                            const RestartPoint& from = {});
    virtual ~ByteStream() = default;

    /// Fills `out`, short only at the end. Returns the number of bytes.
    virtual std::size_t read(std::span<char> out) = 0;
    /// Passes over `count` bytes.
    virtual void skip(std::uint64_t count);
    /// A point near position().
    virtual RestartPoint restartPoint() const = 0;
    /// The number of decoded bytes, where that is known without reading them.
    virtual std::optional<std::uint64_t> size() const { return std::nullopt; }

    /// Where the stretch starts whose checksum has not been reached yet. It is 0 for a codec without checksums.
    virtual std::uint64_t uncheckedFrom() const { return 0; }

    const File& file() const { return m_file; }
    const Progress& progress() const { return *m_progress; }
    /// For a stream that outlives the work that opened it.
    void setProgress(const Progress& progress) { m_progress = &progress; }
    std::uint64_t position() const { return m_position; }
    std::uint64_t storedPosition() const { return m_storedPosition; }
    /// The faults met since the last call.
    std::vector<StreamFault> takeFaults() { return std::exchange(m_faults, {}); }

protected:
    ByteStream(File file, const Progress& progress, const RestartPoint& from)
        : m_file(std::move(file)), m_progress(&progress), m_position(from.position),
          m_storedPosition(from.storedPosition)
    {
    }

    File m_file;
    const Progress* m_progress;
    std::uint64_t m_position;
    std::uint64_t m_storedPosition;
    std::vector<StreamFault> m_faults;
};

} // namespace tensorscope
