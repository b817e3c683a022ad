#pragma once

#include "model/io/error.h"

#include <vector>

namespace tensorscope {

/// A mistake in a filter, with the byte at which it is.
class FilterError : public Error {
public:
    FilterError(std::size_t position, const std::string& message, std::string_view noun = "filter",
                std::string text = {})
        : Error("{}", message), m_position(position), m_text(std::move(text)), m_noun(noun)
    {
    }

    std::size_t position() const { return m_position; }

    /// The text that the position is in, and what that is to the user: a "filter" or an "order".
    const std::string& text() const { return m_text; }
    std::string_view noun() const { return m_noun; }

private:
    std::size_t m_position;
    std::string m_text;
    std::string_view m_noun;
};

struct Token {
    enum class Type : std::uint8_t { Numeral, Text, Word, QuotedName, Symbol, End };

    Type type = Type::End;
    std::string text; ///< Without quotes or escapes.
    std::size_t position = 0;
};

/// Ends with an End token. Throws FilterError.
std::vector<Token> tokenise(std::string_view text);

/// Whether a byte may be inside a name that has no backticks around it.
bool isNameCharacter(char character);

} // namespace tensorscope
