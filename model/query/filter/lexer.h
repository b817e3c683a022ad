#pragma once

#include "model/io/error.h"

#include <vector>

namespace tensorscope {

/// A mistake in a filter, with the byte at which it is.
class FilterError : public Error {
public:
    FilterError(std::size_t position, const std::string& message) : Error("{}", message), m_position(position) {}
    std::size_t position() const { return m_position; }

private:
    std::size_t m_position;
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
