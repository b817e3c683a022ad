#include "model/analysis/content/token_text.h"

#include "model/data/numbers.h"
#include "model/data/text.h"
#include "model/data/token_spelling.h"
#include <absl/strings/str_replace.h>

namespace tensorscope {

std::vector<std::int64_t> idsOf(Values values)
{
    std::vector<std::int64_t> ids(values.size);
    convertNumbers(values, ids.data());
    return ids;
}

std::string tokenText(Values ids, const IdNames& vocabulary)
{
    return vocabulary.spelling->spell(idsOf(ids), vocabulary).text;
}

std::string nameOfId(std::int64_t id, const IdNames& names)
{
    const std::string* name = names.find(id);
    if (!name)
        return {};
    const std::optional<std::string_view> text = names.spelling ? names.spelling->textOf(id) : std::nullopt;
    const bool isPlainWord = text && *text == ' ' + *name;
    if (!text || text->empty() || isPlainWord)
        return *name;
    return absl::StrReplaceAll(std::string(*text), {{" ", "␣"}});
}

Array namedCell(const Array& cell, const IdNames& names)
{
    if (names.use == IdNames::Use::Vocabulary)
        return Array::ofStrings({tokenText(cell.values, names)}, {1});
    std::vector<std::string> labels;
    for (const std::int64_t id : idsOf(cell.values))
        labels.push_back(names.find(id) ? *names.find(id) : std::to_string(id));
    Array named = Array::ofStrings(labels, {});
    named.layout = cell.layout;
    return named;
}

} // namespace tensorscope
