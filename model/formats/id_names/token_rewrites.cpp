#include "model/formats/id_names/token_rewrites.h"

#include "model/data/text.h"
#include <absl/strings/str_replace.h>

namespace tensorscope {
namespace {

bool isSpeltAsItself(char32_t byte)
{
    return byte > 0x20 && byte < 256 && (byte < 0x7f || byte > 0xa0) && byte != 0xad;
}

/// The other bytes are the characters from U+0100 on.
std::string bytesSpeltOtherwise()
{
    std::string bytes;
    for (char32_t byte = 0; byte < 256; ++byte) {
        if (!isSpeltAsItself(byte))
            bytes += static_cast<char>(byte);
    }
    return bytes;
}

} // namespace

namespace token_rewrites {

TokenRules::Rewrite replacing(std::string from, std::string to)
{
    return [from = std::move(from), to = std::move(to)](std::string& token, Position) {
        absl::StrReplaceAll({{from, to}}, &token);
    };
}

TokenRules::Rewrite unspellingBytes()
{
    return [others = bytesSpeltOtherwise()](std::string& token, Position) {
        std::string bytes;
        for (const char32_t character : toUtf32(token)) {
            if (isSpeltAsItself(character))
                bytes += static_cast<char>(character);
            else if (character >= 256 && character < 256 + others.size())
                bytes += others[character - 256];
            else
                return;
        }
        token = std::move(bytes);
    };
}

TokenRules::Rewrite takingByteTokens()
{
    return [](std::string& token, Position) {
        if (const std::optional<char> byte = byteOfToken(token))
            token.assign(1, *byte);
    };
}

TokenRules::Rewrite joiningWordPieces(std::string prefix)
{
    return [prefix = std::move(prefix)](std::string& token, Position position) {
        if (!position.isFirst)
            token = token.starts_with(prefix) ? token.substr(prefix.size()) : ' ' + token;
    };
}

TokenRules::Rewrite endingWordsAt(std::string suffix)
{
    return [suffix = std::move(suffix)](std::string& token, Position position) {
        absl::StrReplaceAll({{suffix, position.isLast ? "" : " "}}, &token);
    };
}

} // namespace token_rewrites

TokenRules guessTokenRules(const IdNames& vocabulary)
{
    using namespace token_rewrites;
    const auto anyToken = [&vocabulary](const auto& test) {
        return std::ranges::any_of(vocabulary.names, [&test](const auto& entry) { return test(entry.second); });
    };
    const auto anyStartsWith = [&](std::string_view mark) {
        return anyToken([mark](const std::string& token) { return token.starts_with(mark) && token != mark; });
    };
    const TokenRules::Trim firstSpace{.character = " ", .start = 1};
    if (anyStartsWith(spaceMark))
        return {.rewrites = {replacing(std::string(spaceMark), " "), takingByteTokens()}, .trims = {firstSpace}};
    if (anyToken([](const std::string& token) { return token.ends_with("</w>") && token != "</w>"; })) {
        if (anyToken([](const std::string& token) { return token == "Ġ"; }))
            return {.rewrites = {unspellingBytes(), endingWordsAt("</w>")}};
        return {.rewrites = {endingWordsAt("</w>")}};
    }
    if (anyStartsWith("Ġ"))
        return {.rewrites = {unspellingBytes(), takingByteTokens()}};
    const auto joinWords = [](std::string& token, TokenRules::Position) {
        if (!byteOfToken(token))
            token = token.starts_with("##") && token.size() > 2 ? token.substr(2) : ' ' + token;
    };
    return {.rewrites = {joinWords, takingByteTokens()}, .trims = {firstSpace}};
}

} // namespace tensorscope
