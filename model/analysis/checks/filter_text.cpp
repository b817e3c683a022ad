#include "model/analysis/checks/filter_text.h"

#include "model/data/notation.h"
#include "model/data/text.h"

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {

std::string filterName(std::string_view column)
{
    static const RE2 plain(R"([A-Za-z_]\w*([./-]\w+)*)");
    static const RE2 reserved("and|or|not|in|true|false");
    if (RE2::FullMatch(column, plain) && !RE2::FullMatch(column, reserved))
        return std::string(column);
    return "`" + absl::StrReplaceAll(std::string(column), {{"`", "``"}}) + "`";
}

std::string filterString(std::string_view bytes)
{
    Buffer text;
    if (isUtf8(bytes))
        notation::appendBytes(text, bytes);
    else
        text.append('"' + printable(absl::StrReplaceAll(std::string(bytes), {{"\\", R"(\\)"}, {"\"", R"(\")"}})) + '"');
    return text.toString();
}

std::string bothFilters(const std::string& first, const std::string& second)
{
    static const RE2 alternative(R"(\bor\b|\|\|)", RE2::Latin1);
    const auto enclosed = [](const std::string& filter) {
        return RE2::PartialMatch(filter, alternative) ? "(" + filter + ")" : filter;
    };
    return first.empty() || second.empty() ? first + second : enclosed(first) + " and " + enclosed(second);
}

} // namespace tensorscope
