#include "model/io/text_file.h"

#include "model/io/error.h"

#include <absl/strings/str_replace.h>
#include <utf8cpp/utf8.h>

#include <sstream>

namespace tensorscope {
namespace {

std::string fromUtf16(std::string_view bytes, bool isBigEndian)
{
    std::u16string units;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const auto unit = load<char16_t>(&bytes[i]);
        units += isBigEndian ? std::rotl<std::uint16_t>(unit, 8) : unit;
    }
    return utf8::utf16to8(units);
}

/// The byte-order mark says which encoding it is, and nothing else is guessed.
std::string decodeText(std::string_view bytes, const Path& path)
{
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        try {
            return fromUtf16(bytes.substr(2), bytes[0] == '\xfe');
        } catch (const utf8::exception&) {
            throw Error("{}: starts as UTF-16 does, but is cut short or damaged.", path.string());
        }
    }
    if (bytes.starts_with("\xef\xbb\xbf"))
        bytes.remove_prefix(3);
    const std::size_t fault = std::min(utf8::find_invalid(bytes), bytes.substr(0, 2).find('\0'));
    if (fault != std::string_view::npos)
        throw Error("{}: line {} is not UTF-8 text. Save the file as UTF-8.", path.string(),
                    1 + std::ranges::count(bytes.substr(0, fault), '\n'));
    return std::string(bytes);
}

} // namespace

std::string readText(const File& file, const Progress& progress)
{
    const Path& path = file.path();
    if (file.size() > 256 * MiB)
        throw Error("{}: is larger than 256 MiB, the limit for a text file.", path.string());
    std::string text = absl::StrReplaceAll(decodeText(file.readAll(progress).view(), path), {{"\r\n", "\n"}});
    // Where lines end in line feeds, a lone carriage return is a token of the vocabulary.
    if (text.find('\n') == std::string::npos)
        std::ranges::replace(text, '\r', '\n');
    return text;
}

std::vector<std::string> splitLines(const std::string& text)
{
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

} // namespace tensorscope
