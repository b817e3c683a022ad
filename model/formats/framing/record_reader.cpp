#include "model/formats/framing/record_reader.h"

#include <numeric>

namespace tensorscope {

using Found = FrameReader::Found;

RecordReader::RecordReader(const RecordFile& file, std::uint32_t fileIndex, const FrameLayout& layout,
                           const RestartPoint& restart, std::uint64_t offset, const Progress& progress)
    : m_file(&file), m_fileIndex(fileIndex), m_layout(&layout),
      m_frames(ByteStream::open(file.file, file.codec, progress, restart), offset, layout.framing), m_start(offset)
{
}

bool RecordReader::next(Chunk& chunk, RecordNumber number)
{
    const std::uint32_t frameCount = m_layout->framesPerRecord;
    const std::size_t framesBefore = chunk.frames.size();
    RecordOrigin record{.number = number, .offset = m_frames.offset(), .file = m_fileIndex};
    std::string cause;
    for (std::uint32_t frame = 0; frame < frameCount; ++frame) {
        const Found found = m_frames.next();
        if (found == Found::Frame) [[likely]] {
            keepFrame(chunk);
            record.payload = frame == 0 ? m_frames.payload() : record.payload;
            continue;
        }
        const bool atEnd = found == Found::End || found == Found::CutEnd;
        if ((found == Found::End && frame == 0) || (atEnd && m_layout->mayEndEarly && cause.empty())) {
            chunk.frames.resize(framesBefore);
            reportFaults(chunk, false, m_layout->mayEndEarly ? record.offset : RecordRange::noEnd);
            return false;
        }
        cause = found == Found::End
                    ? fmt::format("the file is cut short, after {} of the element's {} parts", frame, frameCount)
                    : m_frames.cause();
        if (found == Found::DamagedStretch && frameCount > 1)
            realign();
        if (found != Found::DamagedFrame)
            break;
    }

    chunk.batch.records.push_back(record);
    if (frameCount > 1)
        chunk.frames.resize(framesBefore + frameCount);
    if (!cause.empty())
        chunk.markDamaged(chunk.batch.size() - 1, m_file->file.path(), cause);
    if (m_file->codec != Codec::None)
        reportFaults(chunk, !cause.empty(), m_frames.offset() + (cause.empty() ? 0 : 1));
    return true;
}

void RecordReader::keepFrame(Chunk& chunk)
{
    const std::shared_ptr<const Buffer>& buffer = m_frames.window().buffer();
    if (chunk.batch.owners.empty() || chunk.batch.owners.back() != buffer) [[unlikely]]
        chunk.batch.owners.push_back(buffer);
    if (m_layout->framesPerRecord > 1)
        chunk.frames.push_back(m_frames.payload());
}

/// Nothing says how many frames a damaged stretch held. Frames are passed over until it is certain that the next one
/// starts a record, since a wrong guess would shift the columns of every later one.
void RecordReader::realign()
{
    while (true) {
        std::uint64_t seen = 0;
        const std::optional<std::uint64_t> surplus = framesUntilNextRecord(seen);
        for (std::uint64_t i = surplus.value_or(seen); i > 0; --i)
            m_frames.next();
        if (surplus)
            return;
    }
}

std::optional<std::uint64_t> RecordReader::framesUntilNextRecord(std::uint64_t& framesSeen) const
{
    const std::uint32_t frameCount = m_layout->framesPerRecord;
    FrameReader ahead(ByteStream::open(m_file->file, m_file->codec, m_frames.stream().progress()), m_frames.offset(),
                      m_layout->framing);
    std::vector<std::uint64_t> candidates(frameCount);
    std::iota(candidates.begin(), candidates.end(), std::uint64_t{0});
    for (;; ++framesSeen) {
        const Found found = ahead.next();
        if (found == Found::End) {
            const bool endsWhole =
                !m_layout->mayEndEarly && std::ranges::count(candidates, framesSeen % frameCount) > 0;
            return endsWhole ? framesSeen % frameCount : framesSeen;
        }
        if (found == Found::DamagedStretch || found == Found::CutEnd) {
            ++framesSeen;
            return std::nullopt;
        }
        if (found == Found::Frame && m_layout->fitsFrame && payloadIsIntact(ahead.payload())) {
            std::erase_if(candidates, [&](std::uint64_t surplus) {
                const auto frame = static_cast<std::uint32_t>((framesSeen + frameCount - surplus) % frameCount);
                return !m_layout->fitsFrame(frame, ahead.payload());
            });
        }
        if (candidates.size() == 1 && framesSeen >= candidates.front())
            return candidates.front();
    }
}

/// A fault of the compression that cost a record is told with that record, and any other by itself.
void RecordReader::reportFaults(Chunk& chunk, bool recordIsDamaged, std::uint64_t upTo)
{
    for (StreamFault& fault : m_frames.window().stream().takeFaults()) {
        if (fault.doubtfulFrom)
            m_doubts.push_back({*fault.doubtfulFrom, fault.position});
        if (fault.position >= m_start)
            m_faults.push_back(std::move(fault));
    }
    for (; !m_faults.empty() && m_faults.front().position < upTo; m_faults.erase(m_faults.begin())) {
        const StreamFault& fault = m_faults.front();
        if (recordIsDamaged)
            chunk.batch.problems.back().message += "; " + fault.cause;
        else
            chunk.batch.problems.push_back(
                {.file = m_file->file.path(), .offset = fault.position, .message = fault.cause});
    }
}

} // namespace tensorscope
