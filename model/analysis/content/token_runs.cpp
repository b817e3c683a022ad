#include "model/analysis/content/token_runs.h"

#include "model/analysis/content/token_text.h"
#include "model/data/text.h"
#include <re2/re2.h>

namespace tensorscope {
namespace {

bool isNamedAsTokens(const std::string& column)
{
    static const RE2 tokens(
        "(?i)token|wordpiece|(^|[/_])(inputs|targets|(input|source|target|src|tgt|text|prompt|caption)_ids?)$",
        RE2::Latin1);
    static const RE2 other("(?i)type|segment|mask|position|weight|len|count|num_|offset", RE2::Latin1);
    return RE2::PartialMatch(column, tokens) && !RE2::PartialMatch(column, other);
}

/// The least for what says which tokens are trained on. 3 for any other list.
int rankAsMask(const std::string& column)
{
    static const std::array<RE2, 3> names = {
        RE2("(?i)(loss|target|completion|assistant).*(mask|weights?)$|^labels$", RE2::Latin1),
        RE2("(?i)segment", RE2::Latin1), RE2("(?i)mask$", RE2::Latin1)};
    const auto isSoCalled = [&column](const RE2& name) { return RE2::PartialMatch(column, name); };
    return static_cast<int>(std::ranges::find_if(names, isSoCalled) - names.begin());
}

/// How many equal ids from `first` on are padding, or 0. Within a text, only a special token can be that.
std::size_t paddingAt(std::span<const std::int64_t> ids, std::size_t first, const IdNames* vocabulary)
{
    constexpr std::size_t shortest = 4;
    if (first > 0 && ids[first] == ids[first - 1])
        return 0;
    std::size_t end = first + 1;
    while (end < ids.size() && ids[end] == ids[first])
        ++end;
    if (end - first < shortest)
        return 0;
    const std::string* name = vocabulary ? vocabulary->find(ids[first]) : nullptr;
    const bool isSpecial =
        name ? name->size() > 2 && (name->starts_with('<') || name->starts_with('[')) && !byteOfToken(*name)
             : ids[first] <= 0;
    return isSpecial || first == 0 || end == ids.size() ? end - first : 0;
}

std::string nameOrNumberOf(std::int64_t id, const IdNames* vocabulary)
{
    const std::string name = vocabulary ? nameOfId(id, *vocabulary) : "";
    return name.empty() ? std::to_string(id) : name;
}

std::string paddingText(std::int64_t id, std::size_t count, const IdNames* vocabulary)
{
    return fmt::format("{} × {}", nameOrNumberOf(id, vocabulary), grouped(count));
}

SpeltText speltAsNumbers(std::span<const std::int64_t> ids)
{
    SpeltText spelt;
    for (const std::int64_t id : ids) {
        spelt.text += fmt::format(" {} ", id);
        spelt.ends.push_back(spelt.text.size());
    }
    return spelt;
}

void addPadding(TokenReading& reading, std::size_t first, std::size_t end, const IdNames* vocabulary,
                std::span<const double> alongside)
{
    constexpr int mostPieces = 3;
    int pieces = 0;
    while (first < end) {
        std::size_t next = alongside.empty() ? end : first + 1;
        while (next < end && alongside[next] == alongside[first])
            ++next;
        if (++pieces == mostPieces) // A list of positions changes with every token.
            next = end;
        reading.runs.push_back(
            {first, next - first, TokenRun::Kind::Padding, paddingText(reading.ids[first], next - first, vocabulary)});
        first = next;
    }
}

void addToken(TokenReading& reading, std::size_t token, const IdNames* vocabulary)
{
    const std::string_view share = reading.spelt.shareOf(token);
    const std::optional<std::string_view> own =
        vocabulary ? vocabulary->spelling->textOf(reading.ids[token]) : std::nullopt;
    const bool endsCharacter =
        own && !isUtf8(*own) && !reading.runs.empty() && reading.runs.back().kind == TokenRun::Kind::Text;
    if (!share.empty())
        reading.runs.push_back({token, 1, TokenRun::Kind::Text, std::string(share)});
    else if (endsCharacter)
        ++reading.runs.back().count;
    else
        reading.runs.push_back({token, 1, TokenRun::Kind::Silent, nameOrNumberOf(reading.ids[token], vocabulary)});
}

} // namespace

std::vector<std::string> tokenColumnsOf(const Record& record, const ColumnHints& hints)
{
    std::vector<std::string> columns;
    for (const auto& [name, cell] : record.cells) {
        const bool looksSo = cell.values.size > 1 && !labelsOf(hints, name) && isNamedAsTokens(name);
        if (record.find(name) == &cell && isInteger(cell.dtype()) && (vocabularyOf(hints, name) || looksSo))
            columns.push_back(name);
    }
    std::ranges::stable_partition(columns,
                                  [&hints](const std::string& name) { return vocabularyOf(hints, name) != nullptr; });
    return columns;
}

std::vector<std::string> listsAlongside(const Record& record, const std::string& column)
{
    const Array* tokens = record.find(column);
    std::vector<std::string> lists;
    for (const auto& [name, cell] : record.cells) {
        const bool isFirstOfItsName = record.find(name) == &cell; // A feature list may change its type.
        if (tokens && name != column && isFirstOfItsName && isNumeric(cell.dtype()) &&
            cell.values.size == tokens->values.size)
            lists.push_back(name);
    }
    std::ranges::stable_sort(lists, {}, rankAsMask);
    return lists;
}

bool isNamedAsTokenMask(const std::string& column)
{
    return rankAsMask(column) < 3;
}

TokenReading TokenReading::of(Values ids, const IdNames* vocabulary, bool foldsPadding,
                              std::span<const double> alongside)
{
    TokenReading reading{idsOf(ids)};
    reading.spelt = vocabulary ? vocabulary->spelling->spell(reading.ids, *vocabulary) : speltAsNumbers(reading.ids);
    for (std::size_t token = 0; token < reading.ids.size();) {
        const std::size_t padding = foldsPadding ? paddingAt(reading.ids, token, vocabulary) : 0;
        if (padding > 0)
            addPadding(reading, token, token + padding, vocabulary, alongside);
        else
            addToken(reading, token, vocabulary);
        token += std::max<std::size_t>(padding, 1);
    }
    return reading;
}

std::string briefTokenText(Values ids, const IdNames& vocabulary, std::size_t mostTokens)
{
    const std::vector<std::int64_t> all = idsOf(ids);
    std::vector<std::string> parts;
    std::size_t token = 0;
    for (std::size_t shown = 0; token < all.size() && shown < mostTokens;) {
        const std::size_t first = token;
        if (const std::size_t padding = paddingAt(all, first, &vocabulary); padding > 0) {
            parts.push_back('[' + paddingText(all[first], padding, &vocabulary) + ']');
            token += padding;
            ++shown;
            continue;
        }
        for (; token < all.size() && shown < mostTokens && paddingAt(all, token, &vocabulary) == 0; ++token)
            ++shown;
        parts.push_back(tokenText(ids.slice(first, token - first), vocabulary));
    }
    return fmt::format("{}{}", fmt::join(parts, " "), token < all.size() ? "…" : "");
}

} // namespace tensorscope
