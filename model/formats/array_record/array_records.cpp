#include "model/formats/array_record/array_records.h"

#include "model/data/in_turn.h"
#include "model/data/ordered_work.h"
#include "model/formats/array_record/chunk_list.h"
#include "model/formats/array_record/riegeli.h"
#include "model/formats/framing/chunk_decoding.h"
#include <deque>
#include <mutex>

namespace tensorscope {
namespace {

/// Reads the chunks of one file, from one mark to the next. Thread-safe.
class ArrayRecordFile {
public:
    ArrayRecordFile(File file, std::uint32_t number) : m_file(std::move(file)), m_number(number) {}

    /// Without its chunks, which can be as many as the records.
    const ChunkList& index(const Progress& progress) const
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_isIndexed) {
            m_index = ChunkList::read(m_file, progress);
            m_index.chunks = std::vector<ChunkList::Chunk>();
            m_isIndexed = true;
        }
        return m_index;
    }

    std::optional<std::uint64_t> knownCount() const
    {
        return m_isIndexed ? std::optional(m_index.marks.back().firstRecord) : std::nullopt;
    }

    /// The mark at or before a record.
    std::size_t markOf(std::uint64_t record) const
    {
        return std::ranges::upper_bound(m_index.marks, record, {}, &ChunkList::Chunk::firstRecord) -
               m_index.marks.begin() - 1;
    }

    /// Records are numbered within the file.
    Chunk readFrom(std::size_t mark, const Progress& progress) const
    {
        const ChunkList::Chunk end = m_index.marks[mark + 1];
        ChunkList::Chunk next = m_index.marks[mark];
        const riegeli::Window window(m_file, next.offset, end.offset, progress);
        Chunk chunk;
        while (next.firstRecord < end.firstRecord) {
            const std::optional<riegeli::ChunkHeader> header = window.headerAt(next.offset);
            if (header && header->end() <= end.offset && header->records <= end.firstRecord - next.firstRecord) {
                addRecords(window, *header, next, chunk);
                next = {header->end(), next.firstRecord + header->records};
                continue;
            }
            const ChunkList::Chunk after = std::min(chunkAfter(next, progress), end, isEarlier);
            addLost(next, after.firstRecord - next.firstRecord,
                    header ? "the file is cut short within its chunk"
                           : "its chunk's header is cut short, or does not match its hash",
                    chunk);
            next = after;
        }
        for (const std::uint64_t offset : window.damagedBlocks())
            chunk.batch.problems.push_back(
                {.file = m_file.path(), .offset = offset, .message = "the header of a block does not match its hash"});
        return chunk;
    }

private:
    static bool isEarlier(const ChunkList::Chunk& a, const ChunkList::Chunk& b)
    {
        return a.firstRecord < b.firstRecord;
    }

    /// Only the whole index knows how many records a damaged header hides.
    ChunkList::Chunk chunkAfter(const ChunkList::Chunk& damaged, const Progress& progress) const
    {
        const std::scoped_lock lock(m_mutex);
        if (m_allChunks.empty())
            m_allChunks = ChunkList::read(m_file, progress).chunks;
        return *std::upper_bound(m_allChunks.begin(), m_allChunks.end() - 1, damaged, isEarlier);
    }

    void addRecords(const riegeli::Window& window, const riegeli::ChunkHeader& header, const ChunkList::Chunk& start,
                    Chunk& chunk) const
    try {
        const auto decoded = std::make_shared<const riegeli::DecodedChunk>(window.decode(header));
        chunk.batch.owners.push_back(decoded);
        RecordNumber number = start.firstRecord;
        for (const std::string_view payload : decoded->records)
            chunk.batch.records.push_back({number++, start.offset, payload, m_number});
    } catch (const Damage& damage) {
        addLost(start, header.records, damage.what(), chunk);
    }

    void addLost(const ChunkList::Chunk& start, std::uint64_t count, const std::string& cause, Chunk& chunk) const
    {
        for (std::uint64_t i = 0; i < count; ++i) {
            chunk.batch.records.push_back({.number = start.firstRecord + i, .offset = start.offset, .file = m_number});
            chunk.markDamaged(chunk.batch.size() - 1, m_file.path(), cause);
        }
    }

    File m_file;
    std::uint32_t m_number;
    mutable std::mutex m_mutex;
    mutable std::atomic<bool> m_isIndexed = false;
    mutable ChunkList m_index;
    mutable std::vector<ChunkList::Chunk> m_allChunks;
};

class ArrayRecordSet final : public IndexedRecordSet {
public:
    explicit ArrayRecordSet(FramedFormat format) : m_format(std::move(format))
    {
        for (const RecordFile& file : m_format.info.files)
            m_files.emplace_back(file.file, static_cast<std::uint32_t>(m_files.size()));
    }

    const RecordSetInfo& info() const override { return m_format.info; }

    IndexState indexState() const override
    {
        IndexState state{.complete = true};
        for (const ArrayRecordFile& file : m_files) {
            const std::optional<std::uint64_t> count = state.recordsByFile.emplace_back(file.knownCount());
            state.complete &= count.has_value();
            state.records += state.complete ? count.value_or(0) : 0;
        }
        return state;
    }

    ScanReport buildIndex(Progress& progress) const override
    {
        progress.begin(m_files.size());
        forEachInTurn(m_files.size(), [&](std::size_t file) { // The first ones first, so that rows appear.
            m_files[file].index(progress);
            progress.advance(1);
        });
        ScanReport report{.intact = indexState().records};
        for (const ArrayRecordFile& file : m_files)
            std::ranges::copy(file.index(progress).problems, std::back_inserter(report.problems));
        return withProblemsOfSet(std::move(report), m_format, indexState(), {});
    }

    void read(std::span<const RecordNumber> numbers, const ColumnChoice& columns,
              const std::function<void(const Batch&)>& visit, Progress& progress) const override
    {
        ChunkDecoding decoding(m_format, columns, true);
        RecordNumber base = 0;
        for (const ArrayRecordFile& file : m_files) {
            const std::uint64_t count = numbers.empty() ? 0 : file.index(progress).marks.back().firstRecord;
            while (!numbers.empty() && numbers.front() < base + count) {
                const std::shared_ptr<const Chunk> stored =
                    recentChunk(file, file.markOf(numbers.front() - base), progress);
                const RecordNumber first = base + stored->batch.records.front().number;
                std::vector<Row> rows;
                for (; !numbers.empty() && numbers.front() < first + stored->batch.size(); numbers = numbers.subspan(1))
                    rows.push_back(static_cast<Row>(numbers.front() - first));
                Chunk chunk{stored->batch.take(rows)};
                chunk.batch.problems.clear();
                std::ranges::copy_if(
                    stored->batch.problems, std::back_inserter(chunk.batch.problems), [&](const Problem& problem) {
                        return problem.record && std::ranges::binary_search(rows, base + *problem.record - first);
                    });
                chunk.addToNumbers(base);
                decoding.deliver(chunk, visit);
            }
            base += count;
        }
    }

    ScanReport scan(const ScanRequest& request, const BatchWork& work, Progress& progress) const override
    {
        progress.begin(info().storedBytes());
        ChunkDecoding decoding(m_format, request.columns, m_format.alwaysDecode);
        ScanReport report;
        std::vector<Problem> ofFiles;
        Task next;
        std::atomic<bool> goesOn = true;
        const auto start = [&](Task& task) {
            if (!goesOn || !seek(next, request.range, ofFiles, progress))
                return false;
            task = next;
            ++next.mark;
            return true;
        };
        const auto process = [&](Task& task) {
            const auto chunk = std::make_shared<Chunk>(m_files[task.file].readFrom(task.mark, progress));
            chunk->addToNumbers(task.base);
            chunk->keepOnly(request.range.first, request.range.end);
            task.rest = decoding.process(chunk, work, report);
            progress.advance(task.bytes);
        };
        workInOrder<Task>(start, process, [&](Task& task) { goesOn = goesOn && task.rest(); });
        std::ranges::move(ofFiles, std::back_inserter(report.problems));
        return withProblemsOfSet(std::move(report), m_format, indexState(), request.range);
    }

private:
    struct Task {
        std::size_t file = 0;
        std::size_t mark = 0;
        RecordNumber base = 0; ///< Of the file's first record.
        std::uint64_t bytes = 0;
        InOrder rest;
    };

    /// Moves on to the next stretch with a record in `range`, and adds the problems of the files whose ends it passes.
    bool seek(Task& next, RecordRange range, std::vector<Problem>& problems, const Progress& progress) const
    {
        for (; next.file < m_files.size() && next.base < range.end; ++next.file, next.mark = 0) {
            const ChunkList& index = m_files[next.file].index(progress);
            const std::uint64_t count = index.marks.back().firstRecord;
            if (range.first > next.base)
                next.mark = std::max(next.mark, m_files[next.file].markOf(range.first - next.base));
            if (next.mark + 1 < index.marks.size()) {
                next.bytes = index.marks[next.mark + 1].offset - index.marks[next.mark].offset;
                return next.base + index.marks[next.mark].firstRecord < range.end;
            }
            std::ranges::copy(index.problems, std::back_inserter(problems));
            next.base += count;
        }
        return false;
    }

    /// One chunk can hold many screenfuls of records.
    std::shared_ptr<const Chunk> recentChunk(const ArrayRecordFile& file, std::size_t mark,
                                             const Progress& progress) const
    {
        const std::scoped_lock lock(m_recentMutex);
        if (m_recentPlace != std::pair(&file, mark)) {
            m_recent = std::make_shared<const Chunk>(file.readFrom(mark, progress));
            m_recentPlace = {&file, mark};
        }
        return m_recent;
    }

    FramedFormat m_format;
    std::deque<ArrayRecordFile> m_files;
    mutable std::mutex m_recentMutex;
    mutable std::pair<const ArrayRecordFile*, std::size_t> m_recentPlace;
    mutable std::shared_ptr<const Chunk> m_recent;
};

} // namespace

std::vector<std::string> sampleArrayRecords(std::span<const RecordFile> files, std::size_t count,
                                            const Progress& progress)
{
    std::vector<std::string> payloads;
    for (auto file = files.begin(); file != files.end() && payloads.size() < count; ++file) {
        const ArrayRecordFile stored(file->file, 0);
        const std::vector<ChunkList::Chunk>& marks = stored.index(progress).marks;
        const std::optional<riegeli::ChunkHeader> first =
            riegeli::readHeader(file->file, marks.front().offset, progress);
        if (first && first->isTransposed())
            throw Error(about(file->file.path()),
                        "has transposed chunks, which are unsupported. Write it without the option \"transpose\".");
        for (std::size_t mark = 0; mark + 1 < marks.size() && mark < count && payloads.size() < count; ++mark) {
            const Chunk chunk = stored.readFrom(mark, progress);
            for (const RecordOrigin& record : chunk.batch.records) {
                if (!record.damaged && payloads.size() < count)
                    payloads.emplace_back(record.payload);
            }
        }
    }
    return payloads;
}

IndexedRecordsPtr openArrayRecords(FramedFormat format)
{
    format.info.pythonReader = R"(    from array_record.python.array_record_data_source import ArrayRecordDataSource

    source = ArrayRecordDataSource([path for path, _ in files])
    records = tf.data.Dataset.from_generator(
        lambda: (source[i] for i in range(len(source))), output_signature=tf.TensorSpec([], tf.string))
)";
    return std::make_shared<ArrayRecordSet>(std::move(format));
}

} // namespace tensorscope
