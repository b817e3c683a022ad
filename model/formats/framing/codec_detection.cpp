#include "model/formats/framing/codec_detection.h"

#include "model/formats/framing/frame_reader.h"
#include "model/io/deflate.h"
#include "model/io/snappy.h"

namespace tensorscope {
namespace {

bool startsWithRecord(const File& file, Codec codec)
{
    const std::unique_ptr<ByteStream> stream = ByteStream::open(file, codec);
    std::array<char, frameHeaderBytes> header{};
    const std::size_t size = stream->read(header);
    return size == header.size() ? isFrameHeader(header.data()) : size == 0 && stream->takeFaults().empty();
}

bool hasRecordWithin(const File& file, Codec codec, std::uint64_t reach)
{
    const Progress progress;
    FrameReader reader(ByteStream::open(file, codec), 0, Framing::Checked, progress);
    return reader.findHeader(reach);
}

} // namespace

Codec apparentCodec(const File& file)
{
    const Codec wrapper = deflateWrapper(file.read(0, 3).view());
    return wrapper == Codec::None && mayBeSnappyStream(file) ? Codec::Snappy : wrapper;
}

std::optional<Codec> detectCodec(const File& file)
{
    // Plain comes first, since some lengths look like the magic numbers of the others.
    if (startsWithRecord(file, Codec::None))
        return Codec::None;
    const Codec codec = apparentCodec(file);
    return codec != Codec::None && startsWithRecord(file, codec) ? std::optional(codec) : std::nullopt;
}

std::optional<Codec> detectCodecPastDamage(const File& file, std::uint64_t reach)
{
    for (const Codec codec : {apparentCodec(file), Codec::None}) {
        if (hasRecordWithin(file, codec, reach))
            return codec;
        // The first record may be the only one, with a flipped bit in its header.
        const Progress progress;
        FrameReader reader(ByteStream::open(file, codec), 0, Framing::Checked, progress);
        if (file.size() <= reach && reader.next() == FrameReader::Found::DamagedFrame)
            return codec;
        if (codec == Codec::None)
            break;
    }
    return std::nullopt;
}

RecordFile asRecordFile(File file)
{
    std::optional<Codec> codec = detectCodec(file);
    if (!codec)
        codec = detectCodecPastDamage(file, 16 * MiB);
    const Codec chosen = codec ? *codec : apparentCodec(file);
    return {std::move(file), chosen};
}

std::vector<std::string> samplePayloads(std::span<const RecordFile> files, Framing framing, std::size_t count)
{
    constexpr std::uint64_t enoughBytes = MiB;
    const Progress progress;
    std::vector<std::string> payloads;
    std::uint64_t bytes = 0;
    for (const RecordFile& file : files) {
        FrameReader reader(ByteStream::open(file.file, file.codec), 0, framing, progress);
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
