#include "model/analysis/checks/waiver.h"

#include "model/data/text.h"

namespace tensorscope {

Waiver Waiver::parse(std::string_view text)
{
    const std::size_t colon = text.find(':');
    Waiver waiver{std::string(text.substr(0, colon))};
    if (colon != std::string_view::npos)
        waiver.subject = text.substr(colon + 1);
    std::vector<std::string> ids(recordChecks.begin(), recordChecks.end());
    ids.insert(ids.end(), tensorChecks.begin(), tensorChecks.end());
    if (std::ranges::count(ids, waiver.id) == 0)
        throw Error("there is no check \"{}\".{}", waiver.id, suggestNearest(waiver.id, ids));
    return waiver;
}

Waiver Waiver::of(const Finding& finding)
{
    return {finding.id, finding.tensor.empty() ? finding.column : finding.tensorLabel};
}

bool Waiver::covers(const Finding& finding) const
{
    const bool isOfSubject = subject == finding.column || subject == finding.tensor || subject == finding.tensorLabel;
    return id == finding.id && (subject.empty() || isOfSubject);
}

std::size_t waive(std::vector<Finding>& findings, const std::vector<Waiver>& waivers)
{
    return std::erase_if(findings, [&waivers](const Finding& finding) {
        return std::ranges::any_of(waivers, [&finding](const Waiver& waiver) { return waiver.covers(finding); });
    });
}

} // namespace tensorscope
