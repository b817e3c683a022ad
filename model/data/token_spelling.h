#pragma once

#include "model/data/record_set.h"
#include <absl/container/flat_hash_map.h>

namespace tensorscope {

/// How the tokens of a vocabulary join into text.
struct TokenRules {
    struct Position {
        bool isFirst = false;
        bool isLast = false;
    };
    using Rewrite = std::function<void(std::string& token, Position)>;
    /// Which tokens count as the first.
    enum class Opening : std::uint8_t { FirstToken, FirstThatIsNotSilent, AllBeforeAnyText };
    /// What each U+FFFD stands for, where bytes are not UTF-8.
    enum class BadBytes : std::uint8_t { Sequence, Byte, ByteOfRun };
    /// At most so many of one character go from the ends of a text.
    struct Trim {
        std::string character;
        std::size_t start = 0;
        std::size_t end = 0;

        std::string_view appliedTo(std::string_view text) const;
    };

    std::vector<Rewrite> rewrites;                             ///< Each token goes through them in turn.
    absl::flat_hash_map<std::int64_t, std::string> fixedTexts; ///< Of those that do not.
    std::vector<Trim> trims;                                   ///< Of the whole text.
    Opening opening = Opening::FirstToken;
    BadBytes badBytes = BadBytes::Sequence;
    bool dropsRepeats = false;
};

/// The byte that a token such as <0xC3> stands for.
std::optional<char> byteOfToken(std::string_view token);

/// Ids as text. A character that is spread over several tokens belongs to the first of them.
struct SpeltText {
    std::string text;              ///< Always UTF-8.
    std::vector<std::size_t> ends; ///< Of each token's share.

    std::size_t startOf(std::size_t token) const { return token == 0 ? 0 : ends[token - 1]; }
    std::string_view shareOf(std::size_t token) const
    {
        return std::string_view(text).substr(startOf(token), ends[token] - startOf(token));
    }
};

/// Turns the ids of a vocabulary into text. Thread-safe.
class TokenSpelling {
public:
    /// Throws Error for rules that blow a token up.
    TokenSpelling(const IdNames& vocabulary, TokenRules rules);

    /// An id that the vocabulary lacks is written as <id N?>.
    SpeltText spell(std::span<const std::int64_t> ids, const IdNames& vocabulary) const;
    /// What a token gives between two others, which may be a part of a character. Nothing if there is no such token.
    std::optional<std::string_view> textOf(std::int64_t id) const;

private:
    struct Extent {
        static constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();

        std::uint32_t start = nowhere;
        std::uint32_t size = 0;
    };

    std::string rewritten(std::int64_t id, const std::string& token, TokenRules::Position position) const;
    SpeltText joined(std::span<const std::int64_t> ids, const IdNames& vocabulary) const;

    TokenRules m_rules;
    // Most of a search goes into looking tokens up, so their texts lie close together and are found by position.
    std::string m_texts;
    std::vector<Extent> m_byId;
    absl::flat_hash_map<std::int64_t, Extent> m_farIds;
};

} // namespace tensorscope
