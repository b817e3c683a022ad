#include "model/data/token_spelling.h"

#include "model/data/text.h"
#include <charconv>

namespace tensorscope {
namespace {

constexpr std::string_view replacementCharacter = "\xef\xbf\xbd";

struct ByteSequence {
    std::size_t length;
    bool isCharacter;
};

/// The character that the text starts with, or as much as could have begun one, by the Unicode standard's table 3-7.
ByteSequence sequenceAtStartOf(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0xc2 || lead > 0xf4)
        return {1, lead < 0x80};
    const auto needed = static_cast<std::size_t>(std::countl_one(lead));
    unsigned low = 0x80;
    unsigned high = 0xbf;
    if (lead == 0xe0 || lead == 0xf0)
        low = lead == 0xe0 ? 0xa0 : 0x90;
    if (lead == 0xed || lead == 0xf4)
        high = lead == 0xed ? 0x9f : 0x8f;
    std::size_t length = 1;
    for (; length < std::min(needed, text.size()); ++length) {
        const auto next = static_cast<unsigned char>(text[length]);
        if (next < low || next > high)
            break;
        low = 0x80;
        high = 0xbf;
    }
    return {length, length == needed};
}

bool isAscii(std::string_view text)
{
    unsigned char bits = 0;
#pragma omp simd reduction(| : bits)
    for (std::size_t i = 0; i < text.size(); ++i)
        bits |= static_cast<unsigned char>(text[i]);
    return bits < 0x80;
}

/// Makes every byte of a run of byte tokens a bad one, unless the whole run is UTF-8.
void spoilBadRuns(SpeltText& spelt, std::span<const std::int64_t> ids, const IdNames& vocabulary)
{
    const auto isByte = [&](std::size_t token) {
        const std::string* name = spelt.shareOf(token).size() == 1 ? vocabulary.find(ids[token]) : nullptr;
        return name && byteOfToken(*name);
    };
    for (std::size_t first = 0; first < ids.size(); ++first) {
        std::size_t end = first;
        while (end < ids.size() && isByte(end))
            ++end;
        const std::size_t start = spelt.startOf(first);
        if (!isUtf8(std::string_view(spelt.text).substr(start, end - first)))
            spelt.text.replace(start, end - first, end - first, '\xff');
        first = end;
    }
}

/// Where the first of the next few tokens that is silent stands, or else the end. A character has up to four.
std::size_t nextSilence(const SpeltText& spelt, std::size_t token)
{
    for (std::size_t next = token + 1; next < std::min(token + 4, spelt.ends.size()); ++next) {
        if (spelt.shareOf(next).empty())
            return spelt.ends[next];
    }
    return spelt.text.size();
}

SpeltText inWholeCharacters(const SpeltText& raw, bool goesByteByByte)
{
    SpeltText whole;
    std::size_t position = 0;
    for (std::size_t token = 0; token < raw.ends.size(); ++token) {
        const std::string_view reach =
            std::string_view(raw.text).substr(0, goesByteByByte ? nextSilence(raw, token) : raw.text.size());
        while (position < raw.ends[token]) {
            const auto [length, isCharacter] = sequenceAtStartOf(reach.substr(position));
            whole.text += isCharacter ? reach.substr(position, length) : replacementCharacter;
            position += isCharacter || !goesByteByByte ? length : 1;
        }
        whole.ends.push_back(whole.text.size());
    }
    return whole;
}

void trimText(SpeltText& spelt, const TokenRules::Trim& trim)
{
    const std::string_view kept = trim.appliedTo(spelt.text);
    const auto start = static_cast<std::size_t>(kept.data() - spelt.text.data());
    if (kept.size() == spelt.text.size())
        return;
    for (std::size_t& end : spelt.ends)
        end = std::clamp(end, start, start + kept.size()) - start;
    spelt.text.resize(start + kept.size());
    spelt.text.erase(0, start);
}

} // namespace

std::string_view TokenRules::Trim::appliedTo(std::string_view text) const
{
    for (std::size_t i = 0; i < start && !text.empty() && text.starts_with(character); ++i)
        text.remove_prefix(character.size());
    for (std::size_t i = 0; i < end && !text.empty() && text.ends_with(character); ++i)
        text.remove_suffix(character.size());
    return text;
}

std::optional<char> byteOfToken(std::string_view token)
{
    unsigned byte = 0;
    if (token.size() != 6 || !token.starts_with("<0x") || !token.ends_with('>'))
        return std::nullopt;
    const bool isHex = std::from_chars(&token[3], &token[5], byte, 16).ptr == &token[5];
    return isHex ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

TokenSpelling::TokenSpelling(const IdNames& vocabulary, TokenRules rules) : m_rules(std::move(rules))
{
    m_byId.resize(2 * vocabulary.names.size());
    for (const auto& [id, token] : vocabulary.names) {
        const std::string text = rewritten(id, token, {});
        if (m_texts.size() + text.size() > GiB)
            throw Error("its tokens come to more than 1 GiB of text.");
        Extent& extent = id >= 0 && id < std::ssize(m_byId) ? m_byId[id] : m_farIds[id];
        extent = {static_cast<std::uint32_t>(m_texts.size()), static_cast<std::uint32_t>(text.size())};
        m_texts += text;
    }
}

std::optional<std::string_view> TokenSpelling::textOf(std::int64_t id) const
{
    Extent extent;
    if (id >= 0 && id < std::ssize(m_byId))
        extent = m_byId[id];
    else if (const auto far = m_farIds.find(id); far != m_farIds.end())
        extent = far->second;
    if (extent.start == Extent::nowhere)
        return std::nullopt;
    return std::string_view(m_texts.data() + extent.start, extent.size);
}

std::string TokenSpelling::rewritten(std::int64_t id, const std::string& token, TokenRules::Position position) const
{
    if (const auto fixed = m_rules.fixedTexts.find(id); fixed != m_rules.fixedTexts.end())
        return fixed->second;
    std::string text = token;
    for (const TokenRules::Rewrite& rewrite : m_rules.rewrites) {
        rewrite(text, position);
        if (text.size() > 16 * token.size() + 256)
            throw Error("its decoder makes the token {} more than 16 times as long.", id);
    }
    return text;
}

SpeltText TokenSpelling::joined(std::span<const std::int64_t> ids, const IdNames& vocabulary) const
{
    SpeltText spelt;
    spelt.ends.reserve(ids.size());
    bool isFirst = true;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const std::optional<std::string_view> text = textOf(ids[i]);
        const bool isLast = i + 1 == ids.size();
        if (m_rules.dropsRepeats && i > 0 && ids[i] == ids[i - 1]) {
            spelt.ends.push_back(spelt.text.size());
            continue;
        }
        if (!text)
            spelt.text += fmt::format("{}<id {}?>", i == 0 ? "" : " ", ids[i]);
        else if (isFirst || isLast)
            spelt.text += rewritten(ids[i], *vocabulary.find(ids[i]), {isFirst, isLast});
        else
            spelt.text += *text;
        spelt.ends.push_back(spelt.text.size());

        if (m_rules.opening == TokenRules::Opening::AllBeforeAnyText)
            isFirst = spelt.text.empty();
        else
            isFirst = isFirst && m_rules.opening == TokenRules::Opening::FirstThatIsNotSilent && text && text->empty();
    }
    return spelt;
}

SpeltText TokenSpelling::spell(std::span<const std::int64_t> ids, const IdNames& vocabulary) const
{
    SpeltText spelt = joined(ids, vocabulary);
    if (!isAscii(spelt.text)) {
        if (m_rules.badBytes == TokenRules::BadBytes::ByteOfRun && !isUtf8(spelt.text))
            spoilBadRuns(spelt, ids, vocabulary);
        spelt = inWholeCharacters(spelt, m_rules.badBytes == TokenRules::BadBytes::Byte);
    }
    for (const TokenRules::Trim& trim : m_rules.trims)
        trimText(spelt, trim);
    return spelt;
}

} // namespace tensorscope
