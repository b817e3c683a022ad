#include "model/analysis/content/token_text.h"

#include "model/data/numbers.h"
#include "model/data/text.h"

#include <absl/strings/str_replace.h>
#include <charconv>

namespace tensorscope {
namespace {

/// Byte-level vocabularies write printable bytes as themselves, and the others as the characters from U+0100 on.
std::string unspellBytes(std::string_view token)
{
    static const std::string hidden = [] {
        std::string bytes;
        for (int byte = 0; byte < 256; ++byte) {
            if (byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte == 0xad)
                bytes += static_cast<char>(byte);
        }
        return bytes;
    }();
    std::string bytes;
    for (const char32_t character : toUtf32(token)) {
        if (character >= 256 + hidden.size())
            return std::string(token);
        bytes += character < 256 ? static_cast<char>(character) : hidden[character - 256];
    }
    return bytes;
}

/// Vocabularies with a byte fallback spell a byte that has no token as <0xC3>.
std::optional<char> fallbackByte(std::string_view token)
{
    unsigned byte = 0;
    if (token.size() != 6 || !token.starts_with("<0x") || !token.ends_with('>'))
        return std::nullopt;
    const bool isHex = std::from_chars(&token[3], &token[5], byte, 16).ptr == &token[5];
    return isHex ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

std::vector<std::int64_t> idsOf(Values values)
{
    std::vector<std::int64_t> ids(values.size);
    convertNumbers(values, ids.data());
    return ids;
}

} // namespace

std::string tokenText(Values ids, const IdNames& vocabulary)
{
    std::string text;
    for (const std::int64_t id : idsOf(ids)) {
        const std::string* token = vocabulary.find(id);
        if (!token)
            text += fmt::format(" <id {}?>", id);
        else if (const std::optional<char> byte = fallbackByte(*token))
            text += *byte;
        else if (vocabulary.spelling == IdNames::Spelling::Bytes)
            text += unspellBytes(*token);
        else if (vocabulary.spelling == IdNames::Spelling::MarkedSpaces)
            text += absl::StrReplaceAll(*token, {{"▁", " "}});
        else
            text += token->starts_with("##") && token->size() > 2 ? token->substr(2) : " " + *token;
    }
    return text.starts_with(' ') && vocabulary.spelling != IdNames::Spelling::Bytes ? text.substr(1) : text;
}

Array namedCell(const Array& cell, const IdNames& names)
{
    if (names.use == IdNames::Use::Vocabulary)
        return Array::ofStrings({tokenText(cell.values, names)}, {1});
    std::vector<std::string> labels;
    for (const std::int64_t id : idsOf(cell.values))
        labels.push_back(names.find(id) ? *names.find(id) : std::to_string(id));
    Array named = Array::ofStrings(labels, {});
    named.layout = cell.layout;
    return named;
}

} // namespace tensorscope
