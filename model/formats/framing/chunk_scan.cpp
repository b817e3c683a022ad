#include "model/formats/framing/chunk_scan.h"

#include "model/formats/framing/shard_cursor.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <list>
#include <utility>

namespace tensorscope {
namespace {

/// Small enough that a chunk is still in its core's own cache when it is checked and decoded.
constexpr std::uint64_t chunkBytes = 512 * KiB;

/// A stretch of a plain file. It owns the records that start in it.
struct Span {
    std::uint32_t file = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::optional<IndexMark> knownStart; ///< For the first span of a file.
    std::optional<std::uint64_t> firstRecord;
    std::uint64_t afterLastRecord = 0;
    bool metEnd = false;
};

/// Spans of a few large records would mostly be read in vain, by workers that find no start in them.
std::uint64_t spanBytesOf(const File& file)
{
    constexpr std::uint64_t largestSpan = 8 * MiB;
    const std::uint64_t firstRecord = file.size() < sizeof(std::uint64_t) ? 0 : load<std::uint64_t>(file.head().data());
    return std::clamp<std::uint64_t>(std::bit_ceil(std::min(firstRecord, largestSpan) * 16), chunkBytes, largestSpan);
}

struct Task {
    std::optional<Span> span;
    std::shared_ptr<Chunk> chunk;
    InOrder rest;
};

/// The pipeline: cut (in order), frame (parallel), number (in order), work (parallel), finish (in order).
///
/// Where chunks end depends only on the files, not on timing or on where the scan starts, so neither do sums over them.
///
/// A plain file is cut blindly, and each worker guesses where its first record starts. A guess counts only if the
/// span before ends there, since a payload may itself hold framed records. All other files are framed while cutting.
class Pipeline {
public:
    Pipeline(const Shards& shards, const ChunkScan& scan, const ChunkWork& work, Progress& progress)
        : m_shards(shards), m_scan(scan), m_work(work), m_progress(progress), m_nextNumber(scan.firstNumber)
    {
        for (const Lane& lane : scan.lanes)
            m_lanes.push_back({.files = lane});
        if (!m_lanes.empty())
            m_lanes.front().start = scan.start;
    }

    void run()
    {
        using tbb::filter_mode;
        // Owned here, because a pipeline that ends by an exception never frees the items that wait in it.
        std::vector<Task> ring(tbb::this_task_arena::max_concurrency() * 2UL);
        std::size_t started = 0;
        const auto source = [&](tbb::flow_control& flow) {
            Task* task = &ring[started++ % ring.size()];
            if (m_stopCutting || !cut(*task))
                flow.stop();
            return task;
        };
        const auto stage = [this](filter_mode mode, void (Pipeline::*step)(Task&)) {
            return tbb::make_filter<Task*, Task*>(mode, [this, step](Task* task) {
                (this->*step)(*task);
                return task;
            });
        };
        const auto sink = [this](Task* task) { finish(std::exchange(*task, {})); };
        tbb::parallel_pipeline(ring.size(), tbb::make_filter<void, Task*>(filter_mode::serial_in_order, source) &
                                                stage(filter_mode::parallel, &Pipeline::frame) &
                                                stage(filter_mode::serial_in_order, &Pipeline::number) &
                                                stage(filter_mode::parallel, &Pipeline::work) &
                                                tbb::make_filter<Task*, void>(filter_mode::serial_in_order, sink));
    }

private:
    struct LaneState {
        std::span<const std::uint32_t> files; ///< Those not yet finished.
        IndexMark start;
        std::optional<ShardCursor> cursor;
        std::optional<std::uint64_t> nextSpan;

        void nextFile()
        {
            files = files.subspan(1);
            start = {};
            cursor.reset();
            nextSpan.reset();
        }
    };

    bool cut(Task& task)
    {
        m_lanes.remove_if([](const LaneState& lane) { return lane.files.empty(); });
        if (m_lanes.empty())
            return false;
        task.chunk = std::make_shared<Chunk>();
        if (m_scan.lanes.size() == 1 && m_shards.isSplittable(m_lanes.front().files.front()))
            task.span = cutSpan(m_lanes.front());
        else
            readInTurns(*task.chunk);
        return true;
    }

    Span cutSpan(LaneState& lane)
    {
        const std::uint32_t file = lane.files.front();
        const std::uint64_t size = m_shards.file(file).file.size();
        Span span{.file = file, .begin = lane.nextSpan.value_or(lane.start.offset)};
        if (!lane.nextSpan)
            span.knownStart = lane.start;
        const std::uint64_t step = spanBytesOf(m_shards.file(file).file);
        span.end = std::min(size, (span.begin / step + 1) * step);
        lane.nextSpan = span.end;
        if (span.end == size)
            lane.nextFile();
        m_progress.advance(span.end - (span.knownStart ? 0 : span.begin));
        return span;
    }

    void readInTurns(Chunk& chunk)
    {
        const std::size_t share = std::max<std::size_t>(chunkBytes / m_lanes.size(), 16 * KiB);
        for (std::uint64_t bytes = 0; bytes < chunkBytes && !m_lanes.empty();) {
            const bool isFirstTurn = chunk.batch.size() < m_lanes.size();
            const std::optional<std::uint64_t> size = readOne(m_lanes.front(), chunk, isFirstTurn ? share : 0);
            if (!size && m_scan.lanes.size() == 1)
                break; // The next file may be splittable.
            bytes += size.value_or(0);
            if (size && m_scan.lanes.size() == 1) { // It counts from the last multiple of chunkBytes.
                const std::uint64_t end = m_lanes.front().cursor.value().position().offset;
                bytes = (end - *size) % chunkBytes + *size;
            }
            if (size)
                m_lanes.splice(m_lanes.end(), m_lanes, m_lanes.begin());
            else if (m_lanes.front().files.empty())
                m_lanes.pop_front();
        }
        for (LaneState& lane : m_lanes) {
            if (lane.cursor) {
                lane.cursor->publish();
                m_progress.advance(lane.cursor->takeStoredBytes());
            }
        }
    }

    /// The size of the record, or nothing if the lane's file has ended.
    std::optional<std::uint64_t> readOne(LaneState& lane, Chunk& chunk, std::size_t readAhead)
    {
        if (!lane.cursor) {
            lane.cursor.emplace(m_shards, lane.files.front(), lane.start, m_progress);
            if (m_scan.range.end != RecordRange::noEnd && m_shards.isDeflated(lane.files.front()))
                lane.cursor->watchForRepeats();
        }
        ShardCursor& cursor = *lane.cursor;
        const std::uint64_t before = cursor.position().offset;
        if (readAhead > 0)
            cursor.readAhead(readAhead);
        if (cursor.next(chunk, chunk.batch.size()))
            return cursor.position().offset - before;
        m_progress.advance(cursor.takeStoredBytes());
        lane.nextFile();
        return std::nullopt;
    }

    void frame(Task& task)
    {
        if (!task.span)
            return;
        const Span& span = *task.span;
        const bool isInsideARecord = span.file == m_expectedFile && span.end <= m_expectedOffset;
        if (!isInsideARecord || span.knownStart)
            frameSpan(*task.span, *task.chunk, span.begin, !span.knownStart);
    }

    void frameSpan(Span& span, Chunk& chunk, std::uint64_t from, bool guess)
    {
        RecordReader reader(m_shards.file(span.file), span.file, m_shards.layout(), {from, from, {}}, from, m_progress);
        FrameReader& frames = reader.frames();
        frames.window().readAheadTo(span.end);
        if (guess && !frames.findHeader(span.end))
            return;
        span.firstRecord = frames.offset();
        span.metEnd = false;
        chunk.batch.records.reserve((span.end - from) / std::max<std::uint64_t>(m_usualRecordBytes, 64) * 9 / 8);
        while (frames.offset() < span.end && !span.metEnd)
            span.metEnd = !reader.next(chunk, chunk.batch.size());
        span.afterLastRecord = frames.offset();
    }

    void number(Task& task)
    {
        Chunk& chunk = *task.chunk;
        if (task.span)
            confirm(*task.span, chunk);
        chunk.addToNumbers(m_nextNumber);
        if (m_nextNumber >= m_scan.range.end)
            chunk = {};
        m_nextNumber += chunk.batch.size();
        chunk.keepOnly(m_scan.range.first, m_scan.range.end);
        if (m_nextNumber >= m_scan.range.end)
            m_stopCutting = true;
    }

    void confirm(Span& span, Chunk& chunk)
    {
        m_confirmed = span.knownStart.value_or(m_confirmed);
        if (span.firstRecord != m_confirmed.offset) {
            chunk = {};
            span.afterLastRecord = m_confirmed.offset;
            if (m_confirmed.offset < span.end)
                frameSpan(span, chunk, m_confirmed.offset, false);
        }
        if (chunk.batch.size() > 0)
            m_usualRecordBytes = (span.afterLastRecord - m_confirmed.offset) / chunk.batch.size();
        m_confirmed = {m_confirmed.record + chunk.batch.size(), span.afterLastRecord};
        m_expectedFile = span.file;
        m_expectedOffset = m_confirmed.offset;

        ShardIndex& index = m_shards.index(span.file);
        if (!chunk.batch.problems.empty())
            index.noteDamage();
        index.note(m_confirmed);
        if (span.end == m_shards.file(span.file).file.size())
            m_shards.noteEnd(span.file, m_confirmed);
    }

    void work(Task& task)
    {
        const Batch& batch = task.chunk->batch;
        if (!m_stopped && (batch.size() > 0 || !batch.problems.empty()))
            task.rest = m_work(task.chunk);
        task.chunk.reset();
    }

    void finish(const Task& task)
    {
        m_progress.throwIfCancelled();
        if (!m_stopped && task.rest && !task.rest())
            m_stopCutting = m_stopped = true;
    }

    const Shards& m_shards;
    const ChunkScan& m_scan;
    const ChunkWork& m_work;
    Progress& m_progress;

    std::list<LaneState> m_lanes;
    RecordNumber m_nextNumber;
    IndexMark m_confirmed;
    std::atomic<bool> m_stopCutting = false;
    std::atomic<bool> m_stopped = false;

    // Hints that save work. A stale one costs time and never changes a result.
    std::atomic<std::uint64_t> m_usualRecordBytes = 0;
    std::atomic<std::uint32_t> m_expectedFile = 0;
    std::atomic<std::uint64_t> m_expectedOffset = 0;
};

} // namespace

void scanChunks(const Shards& shards, const ChunkScan& scan, const ChunkWork& work, Progress& progress)
{
    Pipeline(shards, scan, work, progress).run();
}

} // namespace tensorscope
