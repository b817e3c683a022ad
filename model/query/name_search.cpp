#include "model/query/name_search.h"

#include "model/analysis/checks/filter_text.h"
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>

namespace tensorscope {
namespace {

std::string regexOfWord(const std::string& word)
{
    static const RE2 set(R"(\[(!?)((?:\w-\w|\w)+)\])");
    std::string regex = "(?i)";
    for (re2::StringPiece rest(word); !rest.empty();) {
        std::string negation;
        std::string members;
        if (RE2::Consume(&rest, set, &negation, &members)) {
            regex += (negation.empty() ? "[" : "[^") + members + "]";
            continue;
        }
        const char letter = rest[0];
        rest.remove_prefix(1);
        if (letter == '*' || letter == '?')
            regex += letter == '*' ? ".*" : ".";
        else if (absl::ascii_ispunct(letter) && letter != '_' && letter != '/' && letter != '-')
            regex += {'\\', letter};
        else
            regex += letter;
    }
    return regex;
}

} // namespace

NameSearch::NameSearch(std::string_view words)
{
    for (const absl::string_view word :
         absl::StrSplit(absl::string_view(words.data(), words.size()), ' ', absl::SkipWhitespace())) {
        auto regex = std::make_shared<const RE2>(regexOfWord(std::string(word)), RE2::Quiet);
        if (!regex->ok()) // Such as [9-0].
            regex = std::make_shared<const RE2>(RE2::QuoteMeta(std::string(word)), RE2::Quiet);
        m_words.push_back(regex);
    }
}

bool NameSearch::matches(const std::string& name) const
{
    return std::ranges::all_of(m_words, [&name](const auto& word) { return RE2::PartialMatch(name, *word); });
}

std::string NameSearch::filterOn(std::string_view column) const
{
    std::string filter;
    for (const auto& word : m_words)
        filter += (filter.empty() ? "" : " and ") + filterName(column) + " ~ " + filterString(word->pattern());
    return filter;
}

} // namespace tensorscope
