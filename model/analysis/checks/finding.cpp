#include "model/analysis/checks/finding.h"

#include "model/data/text.h"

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
    if (finding.lines)
        json.update({{"axis", finding.lines->axis}, {"indices", finding.lines->indices}});
    json["where"] = finding.where;
    json["message"] = finding.message;
    return json;
}

} // namespace tensorscope
