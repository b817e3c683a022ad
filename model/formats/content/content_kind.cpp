#include "model/formats/content/content_kind.h"

#include "model/data/json.h"
#include "model/data/text.h"
#include "model/formats/example/example_decoder.h"
#include "model/formats/tensor_proto/tensor_proto.h"
#include "model/io/wire.h"

namespace tensorscope {
namespace {

using namespace std::string_view_literals;

struct Magic {
    std::string_view start;
    std::size_t secondOffset;
    std::string_view second; ///< Keeps text that happens to start alike from matching.
    Content content;
};

constexpr auto mediaMagics = std::to_array<Magic>({
    {"\xff\xd8\xff", 0, "", {Content::Kind::Picture, "JPEG", "jpg"}},
    {"\x89PNG\r\n\x1a\n", 0, "", {Content::Kind::Picture, "PNG", "png"}},
    {"GIF87a", 0, "", {Content::Kind::Picture, "GIF", "gif"}},
    {"GIF89a", 0, "", {Content::Kind::Picture, "GIF", "gif"}},
    {"BM", 6, "\0\0\0\0"sv, {Content::Kind::Picture, "BMP", "bmp"}},
    {"RIFF", 8, "WEBP", {Content::Kind::Picture, "WebP", "webp"}},
    {"II*\0"sv, 0, "", {Content::Kind::Picture, "TIFF", "tif"}},
    {"MM\0*"sv, 0, "", {Content::Kind::Picture, "TIFF", "tif"}},
    {"\0\0\0"sv, 4, "ftypavif", {Content::Kind::Picture, "AVIF", "avif"}},
    {"\0\0\0"sv, 4, "ftyphei", {Content::Kind::Picture, "HEIC", "heic"}},
    {"\0\0\0\x0cjP  "sv, 0, "", {Content::Kind::Picture, "JPEG 2000", "jp2"}},
    {"\0\0\0\x0cJXL "sv, 0, "", {Content::Kind::Picture, "JPEG XL", "jxl"}},
    {"RIFF", 8, "WAVE", {Content::Kind::Audio, "WAV", "wav"}},
    {"FORM", 8, "AIF", {Content::Kind::Audio, "AIFF", "aiff"}},
    {"fLaC", 5, "\0"sv, {Content::Kind::Audio, "FLAC", "flac"}},
    {"OggS\0"sv, 0, "", {Content::Kind::Audio, "Ogg", "ogg"}},
    {"ID3", 4, "\0"sv, {Content::Kind::Audio, "MP3", "mp3"}},
});

bool readsAsText(std::string_view bytes)
{
    const auto isControl = [](unsigned char byte) {
        return byte < 0x20 && byte != '\n' && byte != '\r' && byte != '\t' && byte != 0x1b;
    };
    return std::ranges::none_of(bytes.substr(0, 4 * KiB), isControl) && isUtf8(bytes);
}

} // namespace

Content mediaContent(std::string_view bytes)
{
    if (bytes.size() < 16)
        return {};
    for (const Magic& magic : mediaMagics) {
        if (bytes[0] != magic.start[0] || !bytes.starts_with(magic.start) ||
            !bytes.substr(magic.secondOffset).starts_with(magic.second))
            continue;
        // A sentence may start with "GIF89a", but every picture has bytes that no text has.
        return readsAsText(bytes.substr(0, 16)) && readsAsText(bytes) ? Content() : magic.content;
    }
    return {};
}

Content contentOf(std::string_view bytes)
{
    if (const Content media = mediaContent(bytes); media.kind != Content::Kind::Binary)
        return media;
    if (readsAsText(bytes)) {
        const bool isJson = (bytes.starts_with('{') || bytes.starts_with('[')) && Json::accept(bytes);
        return isJson ? Content{Content::Kind::JsonText, "JSON", "json"} : Content{Content::Kind::Text, "text", "txt"};
    }
    if (exampleLikeness(bytes) >= ExampleLikeness::Example)
        return {Content::Kind::Example, "Example", "pb"};
    if (parseTensor(bytes))
        return {Content::Kind::Tensor, "tensor", "pb"};
    if (wire::forEachField(bytes, [](const wire::Field& field) {
            return field.number < 20'000 && field.type != wire::Type::StartGroup;
        }))
        return {Content::Kind::Message, "message", "bin"};
    return {};
}

} // namespace tensorscope
