#include "model/analysis/checks/finding.h"

#include "model/data/notation.h"
#include "model/data/text.h"

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

namespace tensorscope {

bool hasErrors(const std::vector<Finding>& findings)
{
    return std::ranges::count(findings, Finding::Severity::Error, &Finding::severity) > 0;
}

void sortFindings(std::vector<Finding>& findings)
{
    std::ranges::stable_sort(findings, {}, &Finding::severity);
}

Json findingJson(const Finding& finding)
{
    Json json = {{"id", finding.id}, {"severity", finding.severity == Finding::Severity::Error ? "error" : "warning"}};
    if (!finding.tensor.empty())
        json["tensor"] = nameText(finding.tensor);
    else
        json["column"] = finding.column.empty() ? Json() : Json(nameText(finding.column));
    json["count"] = finding.count;
    json["records"] = finding.records.first(20);
    if (finding.firstIndex)
        json["first_index"] = *finding.firstIndex;
    json["where"] = finding.where;
    json["message"] = finding.message;
    return json;
}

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

} // namespace tensorscope
