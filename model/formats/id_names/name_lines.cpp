#include "model/formats/id_names/name_lines.h"

#include "model/io/error.h"
#include "model/io/text_file.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <set>

namespace tensorscope {
namespace {

using NumberedNames = std::vector<std::pair<std::int64_t, std::string>>;

std::string trimmed(const std::string& text)
{
    return std::string(absl::StripAsciiWhitespace(text));
}

std::string unquoted(const std::string& name)
{
    const bool isQuoted = name.size() >= 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
    return isQuoted ? name.substr(1, name.size() - 2) : name;
}

/// Nothing unless every line is so, apart from a heading such as "id,name".
std::optional<NumberedNames> splitOffNumbers(const std::vector<std::string>& lines, bool isNumberFirst)
{
    static const RE2 numberFirst(R"re(\s*"?(\d{1,18})"?(?:\s*[:,;=]\s*|\.?\s+)(\S.*?)\s*)re");
    static const RE2 numberLast(R"re(\s*(\S.*?)(?:\s*[:,;=]\s*|\s+)(\d{1,18})\s*)re");
    static const RE2 heading(
        R"re((?i)\s*(names:|"?\w*(id|index|idx|name|label|class)"?(\s*[,;\t]\s*"?[a-z_ ]+"?)+)\s*)re");
    NumberedNames numbered;
    for (const std::string& line : lines) {
        std::int64_t id = 0;
        std::string name;
        if (isNumberFirst ? RE2::FullMatch(line, numberFirst, &id, &name)
                          : RE2::FullMatch(line, numberLast, &name, &id))
            numbered.emplace_back(id, unquoted(name));
        else if (!trimmed(line).empty() && !(&line == &lines.front() && RE2::FullMatch(line, heading)))
            return std::nullopt;
    }
    return numbered.empty() ? std::nullopt : std::optional(numbered);
}

/// Numbers are also parts of names, as in "30 km/h", "2 stars" and "class 7", and counts in a list of words.
bool areIds(const NumberedNames& numbered, bool isNumberFirst)
{
    std::set<std::int64_t> ids;
    std::set<std::string> names;
    for (const auto& [id, name] : numbered) {
        ids.insert(id);
        names.insert(name.ends_with('s') ? name.substr(0, name.size() - 1) : name);
    }
    if (ids.size() < numbered.size() || *ids.begin() > 1 || 2 * names.size() <= numbered.size())
        return false;
    const bool isInOrder = std::ranges::is_sorted(numbered, {}, [](const auto& entry) { return entry.first; });
    const bool hasNoGaps = *ids.rbegin() - *ids.begin() + 1 == std::ssize(ids);
    return isNumberFirst ? isInOrder || hasNoGaps : hasNoGaps && (isInOrder || *ids.begin() == 0);
}

/// A table with anything else in it would give whole rows as names, under the wrong ids.
void refuseIrregularTable(const Path& path, const std::vector<std::string>& lines, bool isEveryRowPlain)
{
    static const RE2 row(R"re(^\s*"?\d+(\.0+)?"?\s*[,;\t]\s*([^\d\s]|$))re");
    static const RE2 wideHeading(R"re((?i)^\s*"?\w*(id|index|idx)"?\s*[,;\t][^,;\t]*[,;\t])re");
    const auto isRow = [](const std::string& line) { return RE2::PartialMatch(line, row); };
    const auto isText = [](const std::string& line) { return !trimmed(line).empty(); };
    const auto rows = std::ranges::count_if(lines, isRow);
    if (rows < 2 || 2 * rows < std::ranges::count_if(lines, isText))
        return;
    if (RE2::PartialMatch(lines.front(), wideHeading))
        throw Error(about(path), "is a table of more than two columns. Keep just the ids and the names.");
    if (!isEveryRowPlain)
        throw Error(about(path), "is a table of ids and names with other lines in it, or with ids that are not whole "
                                 "numbers. Keep just a row for each id, under at most one heading.");
}

void readLabels(const Path& path, const std::vector<std::string>& lines, IdNames& ids)
{
    std::optional<std::size_t> firstBlank;
    for (std::size_t line = 0; line < lines.size(); ++line) {
        const std::string label = trimmed(lines[line]);
        if (label.empty()) {
            firstBlank = firstBlank.value_or(line);
            continue;
        }
        if (firstBlank && ids.warning.empty())
            ids.warning = fmt::format(
                "{}: line {} is blank and takes no id, so \"{}\" is {}. If that line is a class, give it a name.",
                path.string(), *firstBlank + 1, label, ids.names.size());
        ids.names.emplace(ids.names.size(), label);
    }
}

/// A blank line is a token too, and skipping it would shift every later id. After a tab comes a score.
void readTokens(const std::vector<std::string>& lines, IdNames& ids)
{
    for (const std::string& line : lines)
        ids.names.emplace(ids.names.size(), line.substr(0, line.find('\t', 1)));
}

} // namespace

void readNameLines(const Path& path, const std::string& text, IdNames& ids)
{
    const std::vector<std::string> lines = splitLines(text);
    if (ids.use == IdNames::Use::Labels)
        refuseIrregularTable(path, lines, splitOffNumbers(lines, true).has_value());
    bool startWithNumbers = false;
    for (const bool isNumberFirst : {true, false}) {
        const std::optional<NumberedNames> numbered = splitOffNumbers(lines, isNumberFirst);
        if (numbered && areIds(*numbered, isNumberFirst)) {
            ids.names.insert(numbered->begin(), numbered->end());
            return;
        }
        startWithNumbers |= numbered && isNumberFirst;
    }
    if (ids.use == IdNames::Use::Vocabulary)
        return readTokens(lines, ids);
    readLabels(path, lines, ids);
    if (startWithNumbers && ids.warning.empty())
        ids.warning =
            fmt::format("{}: its lines start with numbers that do not look like ids. They are taken as parts of "
                        "the names, which are counted from 0.",
                        path.string());
}

} // namespace tensorscope
