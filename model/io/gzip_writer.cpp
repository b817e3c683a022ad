#include "model/io/gzip_writer.h"

#include "model/io/error.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <memory>

namespace tensorscope {
namespace {

using namespace std::string_view_literals;

/// Deflate, no flags, no time, an unknown system.
constexpr std::string_view gzipHeader = "\x1f\x8b\x08\0\0\0\0\0\0\xff"sv;
constexpr std::string_view emptyLastBlock = "\x03\0"sv;

/// Ends on a byte boundary, without a last block.
void deflateInto(Buffer& out, std::string_view bytes)
{
    std::vector<std::uint8_t> workspace(ISAL_DEF_LVL2_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_init(stream.get());
    stream->level = 2;
    stream->level_buf = workspace.data();
    stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream->flush = FULL_FLUSH;
    stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
    stream->avail_in = static_cast<std::uint32_t>(bytes.size());
    do {
        stream->avail_out = 256 * KiB;
        stream->next_out = reinterpret_cast<std::uint8_t*>(out.room(stream->avail_out));
        if (const int result = isal_deflate(stream.get()); result != COMP_OK)
            throw Error("Compression failed with code {}.", result);
        out.endAt(reinterpret_cast<const char*>(stream->next_out));
    } while (stream->avail_in > 0 || stream->avail_out == 0);
}

} // namespace

DeflatedPiece DeflatedPiece::of(std::string_view bytes)
{
    DeflatedPiece piece{.size = bytes.size()};
    piece.crc = crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    for (std::size_t offset = 0; offset < bytes.size(); offset += GiB) // ISA-L counts in 32 bits.
        deflateInto(piece.blocks, bytes.substr(offset, GiB));
    return piece;
}

GzipWriter::GzipWriter(Sink& sink) : m_sink(sink)
{
    m_sink.write(gzipHeader);
}

void GzipWriter::write(const DeflatedPiece& piece)
{
    m_sink.write(piece.blocks.view());
    m_crc = static_cast<std::uint32_t>(crc32_combine(m_crc, piece.crc, static_cast<z_off_t>(piece.size)));
    m_size += piece.size;
}

void GzipWriter::finish()
{
    m_sink.write(emptyLastBlock);
    m_sink.write(bytesOf(m_crc));
    m_sink.write(bytesOf(static_cast<std::uint32_t>(m_size)));
}

} // namespace tensorscope
