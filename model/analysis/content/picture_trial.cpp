#include "model/analysis/content/picture_trial.h"

#include "model/formats/content/content_kind.h"
#include "model/io/buffer.h"
#include "model/io/module.h"

#include <fmt/format.h>

namespace tensorscope {
namespace {

using Outcome = PictureTrial::Outcome;

struct BmpHeader {
    static constexpr std::size_t size = 34;
    std::uint32_t pixelOffset;
    bool isOldStyle;
    std::int64_t width;
    std::int64_t height;
    int bitsPerPixel;
    bool isCompressed;

    explicit BmpHeader(std::string_view bytes)
        : pixelOffset(load<std::uint32_t>(&bytes[10])), isOldStyle(load<std::uint32_t>(&bytes[14]) == 12),
          width(isOldStyle ? load<std::uint16_t>(&bytes[18]) : load<std::int32_t>(&bytes[18])),
          height(isOldStyle ? load<std::uint16_t>(&bytes[20]) : std::abs(std::int64_t{load<std::int32_t>(&bytes[22])})),
          bitsPerPixel(load<std::uint16_t>(&bytes[isOldStyle ? 24 : 28])),
          isCompressed(!isOldStyle && (bytes[30] == 1 || bytes[30] == 2))
    {
    }
};

/// Its pixels are stored as they are, so only their number can be wrong.
PictureTrial tryBmp(std::string_view bytes)
{
    if (bytes.size() < BmpHeader::size)
        return {Outcome::CutShort};
    const BmpHeader header(bytes);
    PictureTrial trial{Outcome::Decoded, header.width, header.height};
    if (header.width <= 0 || header.height == 0 || header.bitsPerPixel == 0 || header.bitsPerPixel > 32)
        return {Outcome::Undecodable};
    if (trial.isTooLarge())
        return {Outcome::TooLarge, header.width, header.height};
    const std::int64_t rowBytes = (header.width * header.bitsPerPixel + 31) / 32 * 4;
    const std::int64_t needed =
        header.isCompressed ? load<std::uint32_t>(&bytes[2]) : header.pixelOffset + rowBytes * header.height;
    if (std::ssize(bytes) < needed)
        trial.outcome = Outcome::CutShort;
    return trial;
}

} // namespace

PictureTrial tryPicture(std::string_view bytes, TrialDepth depth)
{
    const std::string_view format = mediaContent(bytes).name;
    if (format == "BMP")
        return tryBmp(bytes);
    const PictureDecoders& decoders = moduleTable<PictureDecoders>();
    const std::array<std::pair<std::string_view, PictureDecoders::Decode>, 5> byName = {{{"JPEG", decoders.jpeg},
                                                                                         {"PNG", decoders.png},
                                                                                         {"GIF", decoders.gif},
                                                                                         {"WebP", decoders.webp},
                                                                                         {"TIFF", decoders.tiff}}};
    for (const auto& [name, decode] : byName) {
        if (name == format)
            return decode(bytes, depth);
    }
    return {Outcome::Decoded};
}

std::string faultOf(const PictureTrial& trial, std::string_view bytes)
{
    if (trial.outcome == Outcome::TooLarge)
        return fmt::format("it has {} x {} pixels, past the limit of 256 megapixels", trial.width, trial.height);
    return fmt::format("the {} {}", mediaContent(bytes).name,
                       trial.outcome == Outcome::CutShort ? "is cut short" : "cannot be decoded");
}

std::string kindThatTensorFlowRejects(std::string_view bytes)
{
    const std::string_view format = mediaContent(bytes).name;
    if (format == "JPEG" || format == "PNG" || format == "GIF")
        return {};
    if (format == "WebP")
        return "WebP, before TensorFlow 2.20";
    if (format != "BMP")
        return std::string(format);
    if (bytes.size() < BmpHeader::size)
        return {};
    const BmpHeader header(bytes);
    if (header.isCompressed || header.isOldStyle)
        return header.isCompressed ? "compressed BMP" : "OS/2 BMP";
    const bool isUsual = header.bitsPerPixel == 8 || header.bitsPerPixel == 24 || header.bitsPerPixel == 32;
    return isUsual ? "" : fmt::format("{}-bit BMP", header.bitsPerPixel);
}

} // namespace tensorscope
