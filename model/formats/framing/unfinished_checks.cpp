#include "model/formats/framing/unfinished_checks.h"

namespace tensorscope {
namespace {

void readToChecksum(const RecordFile& file, ShardIndex& index, std::uint64_t last, const Progress& progress)
{
    const std::unique_ptr<ByteStream> stream =
        ByteStream::open(file.file, file.codec, progress, index.restartAtOrBefore(last));
    Buffer bytes(256 * KiB);
    for (bool goesOn = true; goesOn && stream->uncheckedFrom() <= last;) {
        goesOn = stream->read({bytes.data(), bytes.size()}) == bytes.size();
        for (const StreamFault& fault : stream->takeFaults()) {
            if (fault.doubtfulFrom)
                index.noteDoubt({*fault.doubtfulFrom, fault.position});
        }
    }
    index.noteChecked(stream->uncheckedFrom());
}

} // namespace

std::optional<Problem> checkCompressionPast(const Shards& shards, std::uint32_t file, std::uint64_t last,
                                            const Progress& progress)
{
    constexpr std::uint64_t quickToInflate = 4 * MiB;
    const RecordFile& stored = shards.file(file);
    ShardIndex& index = shards.index(file);
    if (!shards.isDeflated(file) || (stored.file.size() > quickToInflate && index.firstRepeat() > last))
        return std::nullopt;
    index.loadFromCache();
    if (index.checkedUpTo() <= last)
        readToChecksum(stored, index, last, progress);
    for (const FileStretch& doubt : index.doubts()) {
        if (doubt.holds(last))
            return Problem{.file = stored.file.path(),
                           .offset = doubt.end,
                           .message = fmt::format(
                               "the {} stream is corrupt somewhere before this, so the selection may lack records",
                               codecName(stored.codec))};
    }
    return std::nullopt;
}

} // namespace tensorscope
