#pragma once

#include "model/data/batch.h"

#include <functional>

namespace tensorscope {

inline constexpr std::size_t frameHeaderBytes = 12;
inline constexpr std::size_t frameTrailerBytes = 4;
inline constexpr std::uint64_t maxRecordBytes = 2 * GiB;

enum class Framing : std::uint8_t {
    Checked, ///< TFRecord: a length, its checksum, the payload and its checksum.
    Bare,    ///< A length and the payload.
    None,    ///< The file is one payload.
};

/// Offsets in a decoded stream.
struct FileStretch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    bool holds(std::uint64_t offset) const { return offset >= begin && offset < end; }
    bool operator==(const FileStretch&) const = default;
};

/// How a stream of bytes divides into records.
struct FrameLayout {
    Framing framing = Framing::Checked;
    std::uint32_t framesPerRecord = 1;
    /// The writer may not have finished, so a last record that is cut short is no damage.
    bool mayEndEarly = false;
    /// Whether a payload could be frame number i of a record. It helps to find the next record after damage.
    std::function<bool(std::uint32_t, std::string_view)> fitsFrame;
};

/// Records that are found but not yet checked or decoded.
struct Chunk {
    Batch batch;
    /// framesPerRecord for each record, where that is more than one.
    std::vector<std::string_view> frames;

    std::span<const std::string_view> framesOf(Row row) const;
    void markDamaged(Row row, const Path& file, std::string cause);
    /// Renumbers records, and their problems, that were counted from 0.
    void addToNumbers(RecordNumber base);
    /// Drops the records, and their problems, that are not numbered `first` up to `end`.
    void keepOnly(RecordNumber first, RecordNumber end);
};

/// Whether 12 bytes are a length and its checksum.
bool isFrameHeader(const char* bytes);
/// Whether the payload of a Checked frame matches the checksum that follows it in memory.
bool payloadIsIntact(std::string_view payload);
void appendFrame(Buffer& out, std::string_view payload);

} // namespace tensorscope
