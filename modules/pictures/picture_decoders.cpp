#include "modules/pictures/picture_decoders.h"

// jpeglib.h needs this first.
#include <cstdio>

#include <gif_lib.h>
#include <jerror.h>
#include <jpeglib.h>
#include <png.h>
#include <tiffio.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

namespace tensorscope {
namespace {

using Outcome = PictureTrial::Outcome;

/// The bytes that a library reads through a callback.
struct Input {
    std::string_view bytes;
    std::size_t position = 0;
    bool hasRunOut = false;

    std::size_t read(void* out, std::size_t count)
    {
        const std::size_t copied = position < bytes.size() ? bytes.copy(static_cast<char*>(out), count, position) : 0;
        position += copied;
        hasRunOut |= copied < count;
        return copied;
    }
    Outcome failure() const { return hasRunOut ? Outcome::CutShort : Outcome::Undecodable; }
};

/// Whether to go on to the pixels. If not, the outcome is set.
bool takeSize(PictureTrial& trial, std::int64_t width, std::int64_t height, TrialDepth depth)
{
    trial = {Outcome::Decoded, width, height};
    if (trial.isTooLarge())
        trial.outcome = Outcome::TooLarge;
    return trial.outcome == Outcome::Decoded && depth == TrialDepth::Pixels;
}

/// Finds out whether a picture is one colour, from its rows in any order.
class BlankWatch {
public:
    explicit BlankWatch(int tolerance) : m_tolerance(tolerance) {}

    bool mayBeBlank() const { return m_mayBeBlank; }

    /// A pixel has up to eight bytes.
    void addRow(const unsigned char* row, std::size_t bytes, std::size_t pixelBytes)
    {
        if (!m_hasFirst)
            std::copy_n(row, pixelBytes, m_first.begin());
        m_hasFirst = true;
        for (std::size_t pixel = 0; pixel < bytes && m_mayBeBlank; pixel += pixelBytes) {
            for (std::size_t i = 0; i < pixelBytes; ++i)
                m_mayBeBlank &= std::abs(row[pixel + i] - m_first[i]) <= m_tolerance;
        }
    }

    /// Going by the first so many bytes of a pixel.
    std::optional<int> level(int colourBytes) const
    {
        if (!m_mayBeBlank)
            return std::nullopt;
        return std::accumulate(m_first.begin(), m_first.begin() + colourBytes, 0) / colourBytes;
    }

private:
    int m_tolerance;
    std::array<unsigned char, 8> m_first{};
    bool m_hasFirst = false;
    bool m_mayBeBlank = true;
};

enum class JpegDetail : std::uint8_t { Coarse, Full };

struct JpegErrors : jpeg_error_mgr {
    std::jmp_buf escape;
    bool hasRunOut = false;
};

/// libjpeg and libpng report errors by longjmp, so the functions that they jump out of own nothing.
bool runsToItsEnd(std::jmp_buf& escape, const std::function<void()>& decode)
{
    if (setjmp(escape) != 0)
        return false;
    decode();
    return true;
}

void decodeJpeg(jpeg_decompress_struct& decoder, std::string_view bytes, TrialDepth depth, JpegDetail detail,
                PictureTrial& trial)
{
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&decoder, TRUE);
    if (!takeSize(trial, decoder.image_width, decoder.image_height, depth))
        return;
    if (detail == JpegDetail::Coarse) { // Every coefficient is still read, but few are turned into pixels.
        decoder.scale_denom = 8;
        if (decoder.jpeg_color_space == JCS_YCbCr)
            decoder.out_color_space = JCS_GRAYSCALE;
    }
    jpeg_start_decompress(&decoder);
    JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                               decoder.output_width * decoder.output_components, 1);
    constexpr int noise = 4;
    BlankWatch watch(noise);
    const std::size_t pixelBytes = std::min(decoder.output_components, 8);
    while (decoder.output_scanline < decoder.output_height) {
        jpeg_read_scanlines(&decoder, row, 1);
        watch.addRow(*row, decoder.output_width * pixelBytes, pixelBytes);
    }
    jpeg_finish_decompress(&decoder);
    trial.blankLevel = watch.level(static_cast<int>(pixelBytes));
}

PictureTrial tryJpegIn(JpegDetail detail, std::string_view bytes, TrialDepth depth)
{
    JpegErrors errors;
    jpeg_decompress_struct decoder = {};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr failed) { std::longjmp(static_cast<JpegErrors*>(failed->err)->escape, 1); };
    errors.emit_message = [](j_common_ptr warned, int /*level*/) {
        if (warned->err->msg_code != JWRN_JPEG_EOF)
            return;
        static_cast<JpegErrors*>(warned->err)->hasRunOut = true;
        warned->err->error_exit(warned);
    };
    PictureTrial trial;
    if (!runsToItsEnd(errors.escape, [&] { decodeJpeg(decoder, bytes, depth, detail, trial); }))
        trial.outcome = errors.hasRunOut ? Outcome::CutShort : Outcome::Undecodable;
    jpeg_destroy_decompress(&decoder);
    return trial;
}

PictureTrial tryJpeg(std::string_view bytes, TrialDepth depth)
{
    const PictureTrial coarse = tryJpegIn(JpegDetail::Coarse, bytes, depth);
    return coarse.blankLevel ? tryJpegIn(JpegDetail::Full, bytes, depth) : coarse;
}

void decodePng(png_structp decoder, png_infop info, TrialDepth depth, std::vector<unsigned char>& row,
               PictureTrial& trial)
{
    png_read_info(decoder, info);
    if (!takeSize(trial, png_get_image_width(decoder, info), png_get_image_height(decoder, info), depth))
        return;
    const int passes = png_set_interlace_handling(decoder);
    if (png_get_bit_depth(decoder, info) < 8 || png_get_color_type(decoder, info) == PNG_COLOR_TYPE_PALETTE)
        png_set_expand(decoder);
    png_read_update_info(decoder, info);
    row.resize(png_get_rowbytes(decoder, info));
    BlankWatch watch(0);
    for (std::int64_t i = 0; i < passes * trial.height; ++i) {
        // Given as the row to display, it is filled even by the first pass of an interlaced picture.
        png_read_row(decoder, nullptr, watch.mayBeBlank() ? row.data() : nullptr);
        watch.addRow(row.data(), row.size(), row.size() / trial.width);
    }
    png_read_end(decoder, nullptr);
    const int colours = (png_get_color_type(decoder, info) & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
    trial.blankLevel = watch.level(colours * png_get_bit_depth(decoder, info) / 8);
}

PictureTrial tryPng(std::string_view bytes, TrialDepth depth)
{
    const auto fail = [](png_structp failed, png_const_charp) { png_longjmp(failed, 1); };
    png_structp decoder =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(decoder);
    Input input{bytes};
    png_set_read_fn(decoder, &input, [](png_structp reader, png_bytep out, std::size_t count) {
        if (static_cast<Input*>(png_get_io_ptr(reader))->read(out, count) < count)
            png_longjmp(reader, 1);
    });
    PictureTrial trial;
    std::vector<unsigned char> row;
    if (!info || !runsToItsEnd(png_jmpbuf(decoder), [&] { decodePng(decoder, info, depth, row, trial); }))
        trial.outcome = input.failure();
    png_destroy_read_struct(&decoder, &info, nullptr);
    return trial;
}

std::string encodePng(std::string_view pixels, std::uint32_t width, std::uint32_t height)
{
    png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .flags = PNG_IMAGE_FLAG_FAST};
    const std::size_t channels = pixels.size() / width / height;
    if (channels > 1)
        image.format = channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    const bool isWritten = png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) != 0;
    bytes.resize(isWritten ? size : 0);
    return bytes;
}

bool decodeGifFrame(GifFileType* file)
{
    if (DGifGetImageDesc(file) != GIF_OK || std::int64_t{file->Image.Width} * file->Image.Height > maxPicturePixels)
        return false;
    std::vector<GifPixelType> line(file->Image.Width);
    for (int row = 0; row < file->Image.Height; ++row) {
        if (DGifGetLine(file, line.data(), file->Image.Width) != GIF_OK)
            return false;
    }
    return true;
}

bool skipGifExtension(GifFileType* file)
{
    int code = 0;
    GifByteType* block = nullptr;
    int result = DGifGetExtension(file, &code, &block);
    while (result == GIF_OK && block)
        result = DGifGetExtensionNext(file, &block);
    return result == GIF_OK;
}

bool decodeGifFrames(GifFileType* file)
{
    for (GifRecordType type = UNDEFINED_RECORD_TYPE; DGifGetRecordType(file, &type) == GIF_OK;) {
        if (type == TERMINATE_RECORD_TYPE)
            return file->ImageCount > 0;
        if (!(type == IMAGE_DESC_RECORD_TYPE ? decodeGifFrame(file) : skipGifExtension(file)))
            return false;
    }
    return false;
}

PictureTrial tryGif(std::string_view bytes, TrialDepth depth)
{
    Input input{bytes};
    const auto read = [](GifFileType* file, GifByteType* out, int count) {
        return static_cast<int>(static_cast<Input*>(file->UserData)->read(out, count));
    };
    int error = 0;
    GifFileType* const file = DGifOpen(&input, read, &error);
    if (!file)
        return {input.failure()};
    PictureTrial trial;
    if (takeSize(trial, file->SWidth, file->SHeight, depth) && !decodeGifFrames(file))
        trial.outcome = input.failure();
    DGifCloseFile(file, &error);
    return trial;
}

PictureTrial tryWebp(std::string_view bytes, TrialDepth depth)
{
    const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    PictureTrial trial;
    VP8StatusCode status = WebPGetFeatures(data, bytes.size(), &config.input);
    if (status == VP8_STATUS_OK && takeSize(trial, config.input.width, config.input.height, depth) &&
        !config.input.has_animation) {
        config.options.use_scaling = config.options.scaled_width = config.options.scaled_height = 1;
        status = WebPDecode(data, bytes.size(), &config);
        WebPFreeDecBuffer(&config.output);
    }
    if (status != VP8_STATUS_OK)
        trial.outcome = status == VP8_STATUS_NOT_ENOUGH_DATA ? Outcome::CutShort : Outcome::Undecodable;
    return trial;
}

TIFF* openTiff(Input& input)
{
    const auto read = [](thandle_t self, void* out, tmsize_t count) {
        return static_cast<tmsize_t>(static_cast<Input*>(self)->read(out, count));
    };
    const auto seek = [](thandle_t self, toff_t offset, int whence) -> toff_t {
        Input& own = *static_cast<Input*>(self);
        if (whence != SEEK_SET)
            offset += whence == SEEK_CUR ? own.position : own.bytes.size();
        own.position = offset;
        return offset;
    };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<Input*>(self)->bytes.size(); };
    const auto staySilent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   &TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), staySilent, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), staySilent, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 4 * maxPicturePixels);
    return TIFFClientOpenExt(
        "picture", "rm", &input, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get());
}

bool decodeTiffPieces(TIFF* file)
{
    const bool isTiled = TIFFIsTiled(file) != 0;
    const tmsize_t size = isTiled ? TIFFTileSize(file) : TIFFStripSize(file);
    if (size <= 0 || size > 4 * maxPicturePixels)
        return false;
    const auto piece = std::make_unique_for_overwrite<char[]>(size);
    const std::uint32_t count = isTiled ? TIFFNumberOfTiles(file) : TIFFNumberOfStrips(file);
    const auto decode = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    for (std::uint32_t i = 0; i < count; ++i) {
        if (decode(file, i, piece.get(), size) < 0)
            return false;
    }
    return true;
}

PictureTrial tryTiff(std::string_view bytes, TrialDepth depth)
{
    Input input{bytes};
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(openTiff(input), &TIFFClose);
    if (!file)
        return {input.failure()};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TIFFGetField(file.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file.get(), TIFFTAG_IMAGELENGTH, &height);
    PictureTrial trial;
    if (takeSize(trial, width, height, depth) && !decodeTiffPieces(file.get()))
        trial.outcome = input.failure();
    return trial;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const void* tensorscopeModuleTable()
{
    static constexpr PictureDecoders decoders{tryJpeg, tryPng, tryGif, tryWebp, tryTiff, encodePng};
    return &decoders;
}

} // namespace tensorscope
