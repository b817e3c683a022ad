#include "model/formats/framing/shard_cursor.h"

namespace tensorscope {

ShardCursor::ShardCursor(const Shards& shards, std::uint32_t file, IndexMark start, const Progress& progress)
    : m_shards(shards), m_file(file),
      m_reader(shards.file(file), file, shards.layout(), shards.index(file).restartAtOrBefore(start.offset),
               start.offset, progress),
      m_position(start), m_published(start.offset), m_doubts(shards.index(file).doubts())
{
}

bool ShardCursor::next(Chunk& chunk, RecordNumber number)
{
    const std::size_t problemsBefore = chunk.batch.problems.size();
    const bool found = m_reader.next(chunk, number);
    if (chunk.batch.problems.size() > problemsBefore)
        m_shards.index(m_file).noteDamage();
    for (const FileStretch& doubt : m_reader.takeDoubts())
        m_shards.index(m_file).noteDoubt(doubt);
    if (found && (m_watchesForRepeats || !m_doubts.empty())) [[unlikely]]
        judgeRepeat(chunk, {m_position.offset, m_reader.frames().offset()});
    if (!found) {
        m_shards.noteEnd(m_file, m_position);
        return false;
    }
    m_position = {m_position.record + 1, m_reader.frames().offset()};
    if (m_position.offset >= m_published + ShardIndex::markSpacing)
        publish();
    return true;
}

void ShardCursor::watchForRepeats()
{
    if (m_position.offset > 0) // What came before is not known.
        m_shards.index(m_file).noteRepeat(m_position.offset);
    m_watchesForRepeats = m_position.offset == 0;
}

void ShardCursor::judgeRepeat(Chunk& chunk, FileStretch place)
{
    const Row row = chunk.batch.size() - 1;
    const bool hasChecksums = m_shards.layout().framing == Framing::Checked;
    if (chunk.batch.records[row].damaged || (hasChecksums && !m_repeats.isRepeat(chunk.framesOf(row), place)))
        return;
    if (m_watchesForRepeats)
        m_shards.index(m_file).noteRepeat(place.begin);
    m_watchesForRepeats = false;
    if (std::ranges::any_of(m_doubts, [&](const FileStretch& doubt) { return doubt.holds(place.end - 1); }))
        chunk.markDamaged(
            row, m_shards.file(m_file).file.path(),
            hasChecksums
                ? "the record repeats an earlier one, which may be the work of the corrupt compression around it"
                : "the record has no checksum of its own, and the compression around it is corrupt");
}

void ShardCursor::skipTo(std::uint64_t record)
{
    readAhead(ShardIndex::markSpacing / 4);
    Chunk passed;
    for (std::uint64_t start = m_position.offset; m_position.record < record && next(passed, 0);) {
        if (m_position.offset - start > ShardIndex::markSpacing / 4) {
            passed = {};
            start = m_position.offset;
            readAhead(ShardIndex::markSpacing / 4);
        }
    }
}

bool ShardCursor::isGoodStartFor(std::uint64_t record) const
{
    const ShardIndex& index = m_shards.index(m_file);
    if (m_position.record > record || m_doubts != index.doubts())
        return false;
    const std::uint64_t offset = index.markAtOrBefore(record).offset;
    const bool seeksFreely = m_shards.file(m_file).codec == Codec::None;
    return m_position.offset >= (seeksFreely ? offset : index.restartPositionAtOrBefore(offset));
}

void ShardCursor::publish()
{
    m_published = m_position.offset;
    m_shards.index(m_file).note(m_position);
    if (m_shards.file(m_file).codec != Codec::None)
        m_shards.index(m_file).noteRestart(m_reader.frames().window().stream());
}

std::uint64_t ShardCursor::takeStoredBytes()
{
    const std::uint64_t position = m_reader.frames().window().stream().storedPosition();
    return position - std::exchange(m_storedBytesTaken, position);
}

} // namespace tensorscope
