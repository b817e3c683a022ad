#pragma once

#include "model/data/token_spelling.h"

namespace tensorscope {

/// The columns of a record that hold token ids, by their vocabularies or by their names. The likeliest is first.
std::vector<std::string> tokenColumnsOf(const Record& record, const ColumnHints& hints);
/// The other lists that have a number for each token of a column, such as a mask. The likeliest is first.
std::vector<std::string> listsAlongside(const Record& record, const std::string& column);
/// Whether such a list is worth showing unasked.
bool isNamedAsTokenMask(const std::string& column);

/// Tokens that are shown as one thing.
struct TokenRun {
    enum class Kind : std::uint8_t {
        Text,    ///< A token, and any that only complete its last character.
        Silent,  ///< A token that gives no text. This is its name.
        Padding, ///< One id many times. This is its name and their number.
    };

    std::size_t first = 0;
    std::size_t count = 1;
    Kind kind = Kind::Text;
    std::string text;
};

/// A list of ids, ready to be read.
struct TokenReading {
    std::vector<std::int64_t> ids;
    SpeltText spelt; ///< Without a vocabulary, the ids themselves.
    std::vector<TokenRun> runs;

    /// Folded padding is divided where `alongside`, which may be empty, first changes.
    static TokenReading of(Values ids, const IdNames* vocabulary, bool foldsPadding,
                           std::span<const double> alongside = {});
};

/// The text of about so many tokens, with padding folded, and an ellipsis if there are more.
std::string briefTokenText(Values ids, const IdNames& vocabulary, std::size_t mostTokens);

} // namespace tensorscope
