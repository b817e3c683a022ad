#include "modules/codecs/codecs.h"

#include <blosc.h>
#include <brotli/decode.h>
#include <highwayhash/highwayhash_target.h>
#include <highwayhash/instruction_sets.h>
#include <zstd.h>

#include <memory>

namespace tensorscope {
namespace {

std::optional<std::size_t> decompressZstd(std::string_view input, std::span<char> out)
{
    // Making a context costs more than decoding a small record.
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), &ZSTD_freeDCtx);
    const std::size_t size = ZSTD_decompressDCtx(context.get(), out.data(), out.size(), input.data(), input.size());
    return ZSTD_isError(size) ? std::nullopt : std::optional(size);
}

std::optional<std::size_t> compressZstd(std::string_view input, std::span<char> out)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), &ZSTD_freeCCtx);
    const std::size_t size = ZSTD_compressCCtx(context.get(), out.data(), out.size(), input.data(), input.size(), 1);
    return ZSTD_isError(size) ? std::nullopt : std::optional(size);
}

std::optional<std::size_t> decompressBrotli(std::string_view input, std::span<char> out)
{
    std::size_t size = out.size();
    const BrotliDecoderResult result =
        BrotliDecoderDecompress(input.size(), reinterpret_cast<const std::uint8_t*>(input.data()), &size,
                                reinterpret_cast<std::uint8_t*>(out.data()));
    return result == BROTLI_DECODER_RESULT_SUCCESS ? std::optional(size) : std::nullopt;
}

std::optional<std::size_t> decompressBlosc(std::string_view input, std::span<char> out)
{
    std::size_t size = 0;
    if (blosc_cbuffer_validate(input.data(), input.size(), &size) != 0 || size > out.size())
        return std::nullopt;
    const int written = blosc_decompress_ctx(input.data(), out.data(), size, 1);
    return written < 0 ? std::nullopt : std::optional<std::size_t>(written);
}

std::uint64_t hashByHighway(const std::array<std::uint64_t, 4>& key, std::string_view bytes)
{
    alignas(32) const highwayhash::HHKey aligned = {key[0], key[1], key[2], key[3]};
    highwayhash::HHResult64 hash = 0;
    highwayhash::InstructionSets::Run<highwayhash::HighwayHash>(aligned, bytes.data(), bytes.size(), &hash);
    return hash;
}

} // namespace

} // namespace tensorscope

extern "C" [[gnu::visibility("default")]] const void* tensorscopeModuleTable()
{
    using namespace tensorscope;
    static constexpr Codecs table = {decompressZstd, decompressBrotli, decompressBlosc, compressZstd, hashByHighway};
    return &table;
}
