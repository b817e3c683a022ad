#include "model/formats/framing/framed_record_set.h"

#include "model/formats/framing/chunk_scan.h"
#include "model/formats/framing/shard_cursor.h"
#include "model/formats/framing/unfinished_checks.h"

#include <tbb/parallel_for.h>

#include "model/formats/framing/chunk_decoding.h"
#include <list>

namespace tensorscope {
namespace {

class FramedRecordSet final : public IndexedRecordSet {
public:
    explicit FramedRecordSet(FramedFormat format)
        : m_format(std::move(format)), m_shards(m_format.info.files, m_format.layout, m_format.lanes)
    {
        m_format.info.hasChecksums = m_format.layout.framing == Framing::Checked;
    }

    const RecordSetInfo& info() const override { return m_format.info; }

    IndexState indexState() const override
    {
        const std::vector<ShardIndex::State> files = m_shards.states();
        IndexState state{RecordOrder(m_shards.lanes(), files).known(),
                         std::ranges::all_of(files, &ShardIndex::State::complete)};
        for (const ShardIndex::State& file : files)
            state.recordsByFile.push_back(file.complete ? std::optional(file.records) : std::nullopt);
        return state;
    }

    ScanReport buildIndex(Progress& progress) const override
    {
        m_shards.loadCaches();
        progress.begin(info().storedBytes());
        const auto index = [&](const ChunkScan& scan) {
            ScanReport report;
            const auto work = [&report](const std::shared_ptr<Chunk>& chunk) {
                const Batch& batch = chunk->batch;
                return [&report, intact = batch.intactCount(), all = batch.size(), problems = batch.problems] {
                    tally(report, intact, all, problems);
                    return true;
                };
            };
            scanChunks(m_shards, scan, work, progress);
            return report;
        };
        const auto isKnown = [](ShardIndex::State state) { return state.complete && !state.damaged; };
        if (m_shards.lanes().size() > 1 && !std::ranges::all_of(m_shards.states(), isKnown))
            return completed(index({.lanes = m_shards.lanes()}), {});
        return completed(fileByFile([&](std::uint32_t file) {
                             const ShardIndex::State state = m_shards.index(file).state();
                             return isKnown(state) ? ScanReport{.intact = state.records} : index({.lanes = {{file}}});
                         }),
                         {});
    }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        const RecordOrder order = m_shards.order();
        ChunkDecoding decoding(m_format, columns, true);
        Chunk chunk;
        std::uint64_t bytes = 0;
        const auto deliver = [&] {
            checkPayloads(chunk);
            decoding.deliver(chunk, visit);
            bytes = 0;
        };
        std::unique_ptr<ShardCursor> cursor;
        for (const RecordNumber number : numbers) {
            progress.throwIfCancelled();
            if (number >= order.known())
                break;
            const RecordPlace place = order.placeOf(number);
            if (!cursor || cursor->file() != place.file || !cursor->isGoodStartFor(place.record))
                cursor = exchangeCursor(std::move(cursor), place, progress);
            cursor->skipTo(place.record);
            const std::uint64_t start = cursor->position().offset;
            cursor->next(chunk, number);
            bytes += cursor->position().offset - start;
            if (bytes > 4 * MiB || chunk.batch.owners.size() > 16)
                deliver();
        }
        deliver();
        exchangeCursor(std::move(cursor), std::nullopt, progress);
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        const std::size_t doubtsBefore = m_shards.doubtCount();
        ScanReport report = request.range.end == RecordRange::noEnd ? scanRange(request, work, progress)
                                                                    : scanPart(request, work, progress);
        report.isProvisional = !report.problems.empty() && m_shards.doubtCount() > doubtsBefore;
        return report;
    }

private:
    ScanReport scanRange(const ScanRequest& request, const BatchWork& work, Progress& progress) const
    {
        progress.begin(info().storedBytes());
        ChunkDecoding decoding(m_format, request.columns, m_format.alwaysDecode);
        const auto run = [&](const ChunkScan& scan) {
            ScanReport report;
            const auto checkAndProcess = [&](const std::shared_ptr<Chunk>& chunk) {
                checkPayloads(*chunk);
                return decoding.process(chunk, work, report);
            };
            scanChunks(m_shards, scan, checkAndProcess, progress);
            return report;
        };
        const bool sideBySide = request.order == ScanOrder::Any && request.range == RecordRange{} &&
                                m_shards.lanes().size() == 1 && m_shards.count() > 1 && !m_shards.isSplittable(0);
        if (sideBySide)
            return completed(fileByFile([&](std::uint32_t file) { return run({.lanes = {{file}}}); }), request.range);
        return completed(run(nearestStart(request.range)), request.range);
    }

    /// For a range that may end before its files do.
    ScanReport scanPart(const ScanRequest& request, const BatchWork& work, Progress& progress) const
    {
        std::mutex mutex;
        std::map<std::uint32_t, std::uint64_t> lastOffsets;
        const auto noteAndWork = [&](const Batch& batch) {
            std::unique_lock lock(mutex);
            for (const RecordOrigin& record : batch.records) {
                if (m_shards.isDeflated(record.file))
                    lastOffsets[record.file] = std::max(lastOffsets[record.file], record.offset);
            }
            lock.unlock();
            return work(batch);
        };
        ScanReport report = scanRange(request, noteAndWork, progress);
        for (const auto& [file, last] : lastOffsets) {
            const std::optional<Problem> problem = checkCompressionPast(m_shards, file, last, progress);
            if (problem && std::ranges::count(report.problems, problem->file, &Problem::file) == 0)
                report.problems.push_back(*problem);
        }
        return report;
    }

    ChunkScan nearestStart(RecordRange range) const
    {
        ChunkScan scan{.lanes = m_shards.lanes(), .range = range};
        if (range.first == 0 || scan.lanes.size() != 1)
            return scan;
        m_shards.loadCaches();
        const RecordOrder order = m_shards.order();
        const RecordNumber reachable = std::min(range.first, order.known());
        const RecordPlace place = order.placeOf(reachable);
        Lane& lane = scan.lanes.front();
        lane.erase(lane.begin(), std::ranges::find(lane, place.file));
        scan.start = m_shards.index(place.file).markAtOrBefore(place.record);
        scan.firstNumber = reachable - (place.record - scan.start.record);
        return scan;
    }

    /// Runs a pass over each file by itself, several at once and the first ones first, and joins their reports.
    ScanReport fileByFile(const std::function<ScanReport(std::uint32_t)>& pass) const
    {
        std::vector<ScanReport> reports(m_shards.count());
        std::atomic<std::uint32_t> next = 0;
        tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
            for (std::uint32_t file = next++; file < reports.size() && !tbb::is_current_task_group_canceling();
                 file = next++)
                reports[file] = tbb::this_task_arena::isolate([&] { return pass(file); });
        });
        ScanReport joined;
        for (ScanReport& report : reports) {
            for (Problem& problem : report.problems) {
                if (problem.record)
                    *problem.record += joined.intact + joined.damaged;
            }
            tally(joined, report.intact, report.intact + report.damaged, report.problems);
        }
        return joined;
    }

    /// Adds the problems of the data set as a whole.
    ScanReport completed(ScanReport report, RecordRange range) const
    {
        m_shards.trimCache();
        return withProblemsOfSet(std::move(report), m_format, indexState(), range);
    }

    void checkPayloads(Chunk& chunk) const
    {
        if (m_format.layout.framing != Framing::Checked)
            return;
        for (Row row = 0; row < chunk.batch.size(); ++row) {
            const RecordOrigin& record = chunk.batch.records[row];
            if (!record.damaged && !std::ranges::all_of(chunk.framesOf(row), payloadIsIntact))
                chunk.markDamaged(row, m_shards.file(record.file).file.path(),
                                  "the record's payload does not match its checksum");
        }
    }

    /// Puts one cursor back for later and gives one from which `wanted` is near. Scrolling on through a compressed
    /// file then decodes each byte once.
    std::unique_ptr<ShardCursor> exchangeCursor(std::unique_ptr<ShardCursor> used, std::optional<RecordPlace> wanted,
                                                const Progress& progress) const
    {
        std::unique_lock lock(m_cursorsMutex);
        if (used && used->heldBytes() <= MiB)
            m_cursors.push_front(std::move(used));
        m_cursors.resize(std::min(m_cursors.size(), std::clamp<std::size_t>(m_shards.lanes().size(), 4, 128)));
        if (!wanted)
            return nullptr;
        const auto found = std::ranges::find_if(m_cursors, [&](const auto& cursor) {
            return cursor->file() == wanted->file && cursor->isGoodStartFor(wanted->record);
        });
        if (found == m_cursors.end()) {
            lock.unlock();
            const IndexMark start = m_shards.index(wanted->file).markAtOrBefore(wanted->record);
            return std::make_unique<ShardCursor>(m_shards, wanted->file, start, progress);
        }
        std::unique_ptr<ShardCursor> cursor = std::move(*found);
        m_cursors.erase(found);
        cursor->setProgress(progress);
        return cursor;
    }

    FramedFormat m_format;
    Shards m_shards;
    mutable std::mutex m_cursorsMutex;
    mutable std::list<std::unique_ptr<ShardCursor>> m_cursors;
};

} // namespace

IndexedRecordsPtr openFramed(FramedFormat format)
{
    return std::make_shared<FramedRecordSet>(std::move(format));
}

} // namespace tensorscope
