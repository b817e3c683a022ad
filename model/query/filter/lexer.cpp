#include "model/query/filter/lexer.h"

#include "model/data/json.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

/// JSON's escapes, and \xNN for bytes that are not text.
std::string unescapeLiteral(std::string_view body, std::size_t position)
{
    static const RE2 piece(R"((?s)\\x([[:xdigit:]]{2})|((?:[^\\]|\\[^x])+))", RE2::Latin1);
    std::string text;
    re2::StringPiece rest(body);
    for (std::string byte, json; RE2::Consume(&rest, piece, &byte, &json);) {
        const Json parsed = Json::parse('"' + json + '"', nullptr, false);
        if (parsed.is_discarded())
            break;
        text +=
            byte.empty() ? parsed.get<std::string>() : std::string(1, static_cast<char>(std::stoi(byte, nullptr, 16)));
        if (rest.empty())
            return text;
    }
    if (body.empty())
        return text;
    throw FilterError(position, R"(this string is not valid JSON; write a backslash as \\)");
}

Token takeToken(re2::StringPiece& rest, std::size_t position)
{
    static const RE2 numeral(R"(((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?))");
    static const RE2 restOfName(R"([\w./-]*[A-Za-z_])");
    static const RE2 string(R"re((?s)"((?:[^"\\]|\\.)*)")re", RE2::Latin1);
    static const RE2 quotedName(R"((?s)`((?:[^`]|``)*)`)", RE2::Latin1);
    static const RE2 symbol(R"((==|!=|<=|>=|&&|\|\||[-+*/%<>~!()\[\],]))");
    std::string text;
    // The paths of a snapshot's components start with digits: 0/image.
    if (re2::StringPiece after = rest; RE2::Consume(&after, numeral, &text)) {
        if (re2::StringPiece name = after; after.starts_with("-") || !RE2::Consume(&name, restOfName)) {
            rest = after;
            return {Token::Type::Numeral, text, position};
        }
    }
    if (RE2::Consume(&rest, string, &text))
        return {Token::Type::Text, unescapeLiteral(text, position), position};
    if (RE2::Consume(&rest, quotedName, &text))
        return {Token::Type::QuotedName, absl::StrReplaceAll(text, {{"``", "`"}}), position};
    if (RE2::Consume(&rest, symbol, &text))
        return {Token::Type::Symbol, text, position};
    text.assign(rest.begin(), std::find_if_not(rest.begin(), rest.end(), isNameCharacter));
    if (!text.empty()) {
        rest.remove_prefix(text.size());
        return {Token::Type::Word, text, position};
    }
    switch (rest[0]) {
    case '"':
    case '`': throw FilterError(position, fmt::format("this {} is never closed", rest[0]));
    case '\'': throw FilterError(position, "strings take double quotes");
    case '=': throw FilterError(position, "write == to compare");
    default: throw FilterError(position, fmt::format("\"{}\" has no meaning here", rest[0]));
    }
}

} // namespace

std::vector<Token> tokenise(std::string_view text)
{
    std::vector<Token> tokens;
    for (re2::StringPiece rest(text); !rest.empty();) {
        if (absl::ascii_isspace(rest[0]))
            rest.remove_prefix(1);
        else
            tokens.push_back(takeToken(rest, text.size() - rest.size()));
    }
    tokens.push_back({Token::Type::End, {}, text.size()});
    return tokens;
}

bool isNameCharacter(char character)
{
    return absl::ascii_isalnum(character) || !absl::ascii_isascii(character) ||
           std::string_view("_./-").find(character) != std::string_view::npos;
}

} // namespace tensorscope
