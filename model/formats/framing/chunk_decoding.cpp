#include "model/formats/framing/chunk_decoding.h"

namespace tensorscope {

void tally(ScanReport& report, std::uint64_t intact, std::uint64_t all, const std::vector<Problem>& problems)
{
    report.intact += intact;
    report.damaged += all - intact;
    report.problems.insert(report.problems.end(), problems.begin(), problems.end());
}

ScanReport withProblemsOfSet(ScanReport report, const FramedFormat& format, const IndexState& state, RecordRange range)
{
    if (format.checkCounts && state.complete && range == RecordRange{}) {
        std::vector<std::uint64_t> counts;
        for (const auto& count : state.recordsByFile)
            counts.push_back(count.value_or(0));
        std::ranges::move(format.checkCounts(counts), std::back_inserter(report.problems));
    }
    report.problems.insert(report.problems.begin(), format.info.problems.begin(), format.info.problems.end());
    return report;
}

ChunkDecoding::ChunkDecoding(const FramedFormat& format, const ColumnChoice& columns, bool isNeededEvenForNone)
    : m_format(format), m_decoders([&format, columns, isNeededEvenForNone] {
          return isNeededEvenForNone || !columns.isNone() ? format.decoder(columns) : nullptr;
      })
{
}

InOrder ChunkDecoding::process(const std::shared_ptr<Chunk>& chunk, const BatchWork& work, ScanReport& report)
{
    const auto workOnSome = [this, &work, &report](Chunk& rest) -> InOrder {
        Chunk part = decodeSome(rest);
        InOrder next = work(part.batch);
        return [&report, next = std::move(next), intact = part.batch.intactCount(), all = part.batch.size(),
                problems = std::move(part.batch.problems)] {
            tally(report, intact, all, problems);
            return !next || next();
        };
    };
    InOrder first = workOnSome(*chunk);
    if (chunk->batch.size() == 0)
        return first;
    // A few bytes can stand for a huge tensor. The rest of such a chunk goes part by part, so none piles up.
    return [first = std::move(first), chunk, workOnSome] {
        bool goOn = first();
        while (goOn && chunk->batch.size() > 0)
            goOn = workOnSome(*chunk)();
        return goOn;
    };
}

void ChunkDecoding::deliver(Chunk& chunk, const std::function<void(const Batch&)>& visit)
{
    while (chunk.batch.size() > 0)
        visit(decodeSome(chunk).batch);
    chunk = {};
}

/// Takes as many records off the front of `chunk` as make a batch, and decodes them.
Chunk ChunkDecoding::decodeSome(Chunk& chunk)
{
    PayloadDecoder* decoder = m_decoders.local().get();
    Row row = decoder ? 0 : chunk.batch.size();
    if (decoder)
        decoder->beginBatch();
    for (; row < chunk.batch.size() && !decoder->isFull(); ++row) {
        const RecordOrigin& record = chunk.batch.records[row];
        try {
            if (!record.damaged)
                decoder->addRecord(row, record, chunk.framesOf(row));
        } catch (const Damage& damage) {
            chunk.markDamaged(row, m_format.info.files[record.file].file.path(), damage.what());
        }
    }
    Chunk part = row == chunk.batch.size() ? std::exchange(chunk, {}) : chunk;
    if (row < part.batch.size()) {
        const RecordNumber split = part.batch.records[row].number;
        part.keepOnly(0, split);
        chunk.keepOnly(split, RecordRange::noEnd);
    }
    if (decoder)
        decoder->endBatch(part.batch);
    std::ranges::stable_sort(part.batch.problems, {},
                             [](const Problem& problem) { return problem.record.value_or(RecordRange::noEnd); });
    return part;
}

} // namespace tensorscope
