#include "model/formats/framing/codec_detection.h"

#include "model/formats/framing/frame_reader.h"
#include "model/io/deflate.h"
#include "model/io/snappy.h"

namespace tensorscope {
namespace {

bool startsWithRecord(const File& file, Codec codec, const Progress& progress)
{
    const std::unique_ptr<ByteStream> stream = ByteStream::open(file, codec, progress);
    std::array<char, frameHeaderBytes> header{};
    const std::size_t size = stream->read(header);
    return size == header.size() ? isFrameHeader(header.data()) : size == 0 && stream->takeFaults().empty();
}

bool hasRecordWithin(const File& file, Codec codec, std::uint64_t reach, const Progress& progress)
{
    FrameReader reader(ByteStream::open(file, codec, progress), 0, Framing::Checked);
    return reader.findHeader(reach);
}

} // namespace

Codec apparentCodec(const File& file)
{
    const Codec wrapper = deflateWrapper(file.head());
    return wrapper == Codec::None && mayBeSnappyStream(file) ? Codec::Snappy : wrapper;
}

std::optional<Codec> detectCodec(const File& file, const Progress& progress)
{
    // Plain comes first, since some lengths look like the magic numbers of the others.
    if (file.size() == 0 || (file.size() >= frameHeaderBytes && isFrameHeader(file.head().data())))
        return Codec::None;
    const Codec codec = apparentCodec(file);
    return codec != Codec::None && startsWithRecord(file, codec, progress) ? std::optional(codec) : std::nullopt;
}

std::optional<Codec> detectCodecPastDamage(const File& file, std::uint64_t reach, const Progress& progress)
{
    for (const Codec codec : {apparentCodec(file), Codec::None}) {
        if (hasRecordWithin(file, codec, reach, progress))
            return codec;
        // The first record may be the only one, with a flipped bit in its header.
        FrameReader reader(ByteStream::open(file, codec, progress), 0, Framing::Checked);
        if (file.size() <= reach && reader.next() == FrameReader::Found::DamagedFrame)
            return codec;
        if (codec == Codec::None)
            break;
    }
    return std::nullopt;
}

RecordFile asRecordFile(File file, const Progress& progress)
{
    std::optional<Codec> codec = detectCodec(file, progress);
    if (!codec)
        codec = detectCodecPastDamage(file, 16 * MiB, progress);
    const Codec chosen = codec ? *codec : apparentCodec(file);
    return {std::move(file), chosen};
}

std::vector<std::string> samplePayloads(std::span<const RecordFile> files, Framing framing, std::size_t count,
                                        const Progress& progress)
{
    constexpr std::uint64_t enoughBytes = MiB;
    std::vector<std::string> payloads;
    std::uint64_t bytes = 0;
    for (const RecordFile& file : files) {
        FrameReader reader(ByteStream::open(file.file, file.codec, progress), 0, framing);
        for (std::size_t tries = 0; tries < 4 * count; ++tries) {
            if (payloads.size() == count || bytes > enoughBytes)
                return payloads;
            const FrameReader::Found found = reader.next();
            if (found == FrameReader::Found::End)
                break;
            if (found == FrameReader::Found::Frame &&
                (framing != Framing::Checked || payloadIsIntact(reader.payload())))
                bytes += payloads.emplace_back(reader.payload()).size();
        }
    }
    return payloads;
}

} // namespace tensorscope
