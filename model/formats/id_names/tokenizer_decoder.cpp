#include "model/formats/id_names/tokenizer_decoder.h"

#include "model/data/text.h"
#include "model/formats/id_names/token_rewrites.h"
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

using namespace token_rewrites;

/// The library tidies each token by itself, in this order.
void tidyEnglish(std::string& token, Position /*position*/)
{
    constexpr auto changes = std::to_array<std::pair<const char*, const char*>>({{" .", "."},
                                                                                 {" ?", "?"},
                                                                                 {" !", "!"},
                                                                                 {" ,", ","},
                                                                                 {" ' ", "'"},
                                                                                 {" n't", "n't"},
                                                                                 {" 'm", "'m"},
                                                                                 {" do not", " don't"},
                                                                                 {" 's", "'s"},
                                                                                 {" 've", "'ve"},
                                                                                 {" 're", "'re"}});
    for (const auto& [from, to] : changes)
        absl::StrReplaceAll({{from, to}}, &token);
}

TokenRules::Rewrite rewriteOfReplace(const SortedJson& step)
{
    const std::string content = step.at("content");
    if (content.size() > 256)
        throw Error("its decoder puts in a text of more than 256 bytes.");
    if (step.at("pattern").contains("String"))
        return replacing(step["pattern"]["String"], content);
    const auto pattern = std::make_shared<const RE2>(step["pattern"].at("Regex").get<std::string>(), RE2::Quiet);
    if (!pattern->ok())
        throw Error("its decoder has a regular expression that is not read: {}.", pattern->error());
    return [pattern, rewrite = absl::StrReplaceAll(content, {{"\\", "\\\\"}})](std::string& token, Position) {
        RE2::GlobalReplace(&token, *pattern, rewrite);
    };
}

TokenRules::Rewrite rewriteOfMetaspace(const SortedJson& step)
{
    const bool hasPrefix =
        step.value("prepend_scheme", "always") != "never" && step.value("add_prefix_space", SortedJson()) != false;
    return [hasPrefix, mark = step.at("replacement").get<std::string>()](std::string& token, Position position) {
        absl::StrReplaceAll({{mark, position.isFirst && hasPrefix ? "" : " "}}, &token);
    };
}

void normalise(std::string& token, const SortedJson& normalizer)
{
    const std::string type = normalizer.value("type", "");
    if (type == "Sequence") {
        for (const SortedJson& step : normalizer.at("normalizers"))
            normalise(token, step);
    } else if (type == "Prepend") {
        token.insert(0, normalizer.at("prepend").get<std::string>());
    } else if (type == "Replace" && normalizer.at("pattern").contains("String")) {
        rewriteOfReplace(normalizer)(token, {});
    } else if (type == "Lowercase" || (type == "BertNormalizer" && normalizer.value("lowercase", true))) {
        absl::AsciiStrToLower(&token);
    }
    if (token.size() > 64 * KiB)
        throw Error("its normalizer makes an added token longer than 64 KiB.");
}

class DecoderReader {
public:
    void add(const SortedJson& step)
    {
        if (++m_steps > 64)
            throw Error("its decoder has more than 64 steps.");
        const std::string type = step.at("type");
        if (type == "Sequence") {
            for (const SortedJson& inner : step.at("decoders"))
                add(inner);
        } else if (type == "Strip") {
            addStrip({step.at("content"), step.at("start"), step.at("stop")});
        } else if (type == "Fuse") {
            m_isOneText = true;
        } else {
            requireSameForWholeText(type, step);
            addRewrite(type, step);
        }
    }

    TokenRules rules;

private:
    /// Tokens are rewritten one by one, so that their boundaries are known. That must give what the library does.
    void requireSameForWholeText(const std::string& type, const SortedJson& step) const
    {
        const bool isOfOneCharacter = type == "Replace" && toUtf32(step.at("pattern").value("String", "")).size() == 1;
        if (m_isOneText && (!isOfOneCharacter || !rules.trims.empty()))
            throw Error("its decoder has {} after the tokens are joined, which is not read.", printable(type, 40));
    }

    void addStrip(const TokenRules::Trim& trim)
    {
        if (trim.character.empty())
            throw Error("its decoder strips no character.");
        if (m_isOneText)
            rules.trims.push_back(trim);
        else
            rules.rewrites.emplace_back(
                [trim](std::string& token, Position) { token = std::string(trim.appliedTo(token)); });
    }

    void addRewrite(const std::string& type, const SortedJson& step)
    {
        std::vector<TokenRules::Rewrite>& rewrites = rules.rewrites;
        if (type == "ByteLevel") {
            rewrites.push_back(unspellingBytes());
            m_isOneText = true;
        } else if (type == "ByteFallback") {
            rewrites.push_back(takingByteTokens());
            rules.badBytes = TokenRules::BadBytes::ByteOfRun;
        } else if (type == "Replace") {
            rewrites.push_back(rewriteOfReplace(step));
        } else if (type == "Metaspace") {
            rewrites.push_back(rewriteOfMetaspace(step));
        } else if (type == "BPEDecoder") {
            rewrites.push_back(endingWordsAt(step.at("suffix")));
        } else if (type == "WordPiece") {
            rewrites.push_back(joiningWordPieces(step.at("prefix")));
            if (step.at("cleanup"))
                rewrites.emplace_back(tidyEnglish);
        } else if (type == "CTC") {
            rules.dropsRepeats = true;
            rewrites.push_back(replacing(step.at("pad_token"), ""));
            if (step.at("cleanup"))
                rewrites.insert(rewrites.end(), {tidyEnglish, replacing(step.at("word_delimiter_token"), " ")});
        } else {
            throw Error("has a decoder of the type {}, which is not read.", printable(type, 40));
        }
    }

    bool m_isOneText = false;
    std::size_t m_steps = 0;
};

} // namespace

TokenRules rulesOfDecoder(const SortedJson& decoder)
{
    if (decoder.is_null()) {
        const auto putSpaceBetween = [](std::string& token, Position position) {
            token.insert(0, position.isFirst ? "" : " ");
        };
        return {.rewrites = {putSpaceBetween}};
    }
    DecoderReader reader;
    reader.add(decoder);
    return reader.rules;
}

std::string textOfAddedToken(const SortedJson& added, const SortedJson& normalizer)
{
    std::string token = added.at("content");
    if (normalizer.is_object() && added.value("normalized", false))
        normalise(token, normalizer);
    return token;
}

} // namespace tensorscope
