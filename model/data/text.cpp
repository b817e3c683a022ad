#include "model/data/text.h"

#include "model/io/buffer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace tensorscope {
namespace {

/// Takes one character off the front of `bytes`, or one byte where they are not UTF-8.
std::string_view takeCharacter(std::string_view& bytes)
{
    std::string_view character = bytes.substr(0, std::max(1, std::countl_one(static_cast<std::uint8_t>(bytes[0]))));
    if (!isUtf8(character))
        character = bytes.substr(0, 1);
    bytes.remove_prefix(character.size());
    return character;
}

bool isHarmless(std::string_view character)
{
    if (character.size() == 1)
        return absl::ascii_isprint(character[0]);
    const bool isControl = character >= "\u0080" && character <= "\u009f";
    // These reorder the text around them, or end its line.
    const bool isDirection =
        (character >= "\xe2\x80\xa8" && character <= "\xe2\x80\xae") || // NOLINT(misc-misleading-bidirectional)
        (character >= "\xe2\x81\xa6" && character <= "\xe2\x81\xa9");   // NOLINT(misc-misleading-bidirectional)
    return !isControl && !isDirection && character != "\ufeff";         // A stray byte-order mark would be invisible.
}

std::string hexEscaped(std::string_view bytes)
{
    std::string text;
    for (const char byte : bytes)
        text += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    return text;
}

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), std::size_t{0});
    for (const char character : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i < costs.size(); ++i) {
            const std::size_t replaced = diagonal + (character == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

} // namespace

bool isUtf8(std::string_view bytes)
{
    // Most text is ASCII, which the library would take a byte at a time.
    while (bytes.size() >= 8 && (load<std::uint64_t>(bytes.data()) & 0x8080808080808080) == 0)
        bytes.remove_prefix(8);
    return utf8::is_valid(bytes.begin(), bytes.end());
}

std::string toUtf8(std::u32string_view text)
{
    std::string bytes;
    for (const char32_t character : text) {
        const bool isValid = character < 0xd800 || (character >= 0xe000 && character <= 0x10ffff);
        utf8::append(isValid ? character : U'\ufffd', bytes);
    }
    return bytes;
}

std::u32string toUtf32(std::string_view text)
{
    return utf8::utf8to32(utf8::replace_invalid(text));
}

std::string printable(std::string_view bytes)
{
    return printable(bytes, bytes.size());
}

std::string printable(std::string_view bytes, std::size_t limit)
{
    std::string text;
    for (const std::size_t size = bytes.size(); !bytes.empty() && size - bytes.size() < limit;) {
        const std::string_view character = takeCharacter(bytes);
        if (isHarmless(character))
            text += character;
        else if (const std::size_t known = std::string_view("\n\r\t").find(character); known != std::string_view::npos)
            text += {'\\', "nrt"[known]};
        else
            text += hexEscaped(character);
    }
    return bytes.empty() ? text : text + "…";
}

std::string nameText(std::string_view name)
{
    return isUtf8(name) ? std::string(name) : printable(name);
}

std::string grouped(std::uint64_t number)
{
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun)
{
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : noun.ends_with('x') ? "es" : "s");
}

std::string humanSize(std::uint64_t bytes)
{
    if (bytes < 1000)
        return fmt::format("{} B", bytes);
    constexpr std::array units = {"kB", "MB", "GB", "TB", "PB", "EB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 999.95; ++unit)
        size /= 1000;
    return fmt::format("{:.1f} {}", size, units.at(unit));
}

std::string rounded(Number value)
{
    if (value.isNan())
        return "NaN";
    if (value.isInfinite())
        return value > 0 ? "Infinity" : "-Infinity";
    if (value.abs() >= 1000 && value.abs() < 1e12)
        return (value < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(value.abs().round()));
    return fmt::format("{:.4g}", static_cast<double>(value));
}

std::string wholeText(Number value)
{
    const Number whole = value.round();
    if (!whole.isInteger())
        return fmt::format("{:.0f}", static_cast<double>(whole));
    return absl::StrFormat("%d", whole.integer());
}

std::string percentage(std::uint64_t part, std::uint64_t whole)
{
    if (part == 0 || part >= whole)
        return part == 0 ? "0%" : "100%";
    const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
    return share < 0.1 ? "<0.1%" : share > 99.9 ? ">99.9%" : fmt::format("{:.1f}%", share);
}

std::string suggestNearest(std::string_view name, const std::vector<std::string>& candidates)
{
    constexpr std::size_t compared = 200;
    const std::string* best = nullptr;
    std::size_t fewest = std::numeric_limits<std::size_t>::max();
    for (const std::string& candidate : candidates) {
        // People often give only the last part of a path.
        const std::size_t edits =
            candidate.ends_with(fmt::format("/{}", name))
                ? 1
                : editDistance(name.substr(0, compared), std::string_view(candidate).substr(0, compared));
        if (edits < fewest) {
            fewest = edits;
            best = &candidate;
        }
    }
    return best && fewest <= 2 + name.size() / 2 ? fmt::format(" Did you mean \"{}\"?", *best) : std::string();
}

std::vector<std::string> splitNames(std::string_view list)
{
    std::vector<std::string> names(1);
    for (std::size_t i = 0; i < list.size(); ++i) {
        if (list[i] == ',')
            names.emplace_back();
        else if (list[i] == '\\' && i + 1 < list.size())
            names.back() += list[++i];
        else
            names.back() += list[i];
    }
    return names;
}

std::string joinNames(const std::vector<std::string>& names)
{
    std::vector<std::string> escaped;
    escaped.reserve(names.size());
    for (const std::string& name : names)
        escaped.push_back(absl::StrReplaceAll(name, {{"\\", "\\\\"}, {",", "\\,"}}));
    return fmt::format("{}", fmt::join(escaped, ","));
}

std::string shellQuoted(std::string_view word)
{
    const auto isPlain = [](char c) {
        return absl::ascii_isalnum(c) || std::string_view("_-./,:=@%+").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    if (printable(word) == word)
        return "'" + absl::StrReplaceAll(std::string(word), {{"'", R"('\'')"}}) + "'";
    return "$'" + printable(absl::StrReplaceAll(std::string(word), {{"\\", R"(\\)"}, {"'", R"(\')"}})) + "'";
}

std::string pythonQuoted(std::string_view text)
{
    const std::string escaped = printable(absl::StrReplaceAll(std::string(text), {{"\\", R"(\\)"}, {"\"", R"(\")"}}));
    const auto isAscii = [](char byte) { return absl::ascii_isascii(byte); };
    if (std::ranges::all_of(text, isAscii) || printable(text) == text)
        return '"' + escaped + '"';
    // Beyond ASCII, \x means a byte only in a bytes literal.
    return "b\"" + hexEscaped(text) + (isUtf8(text) ? "\".decode()" : "\"");
}

} // namespace tensorscope
