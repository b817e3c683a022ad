#include "model/analysis/reports/check_report.h"

#include "model/analysis/reports/source_report.h"
#include "model/data/text.h"

namespace tensorscope {
namespace {

Json problemsJson(const std::vector<Problem>& problems)
{
    Json json = Json::array();
    std::ranges::transform(problems, std::back_inserter(json), problemJson);
    return json;
}

} // namespace

Json verificationJson(const ScanReport& report, bool hasChecksums)
{
    return {{"ok", report.problems.empty()},
            {"intact", report.intact},
            {"checksums", hasChecksums},
            {"problems", problemsJson(report.problems)}};
}

Json checkJson(const CheckReport& report)
{
    Json json = {{"ok", !hasErrors(report.findings) && report.problems.empty()},
                 {"findings", Json::array()},
                 {"problems", problemsJson(report.problems)}};
    std::ranges::transform(report.findings, std::back_inserter(json["findings"]), findingJson);
    if (report.waived > 0)
        json["waived"] = report.waived;
    return json;
}

CheckReport pooledReport(const RunHealth& health)
{
    CheckReport all;
    for (const SaveHealth& save : health.saves) {
        std::ranges::copy(save.report.findings, std::back_inserter(all.findings));
        std::ranges::copy(save.report.problems, std::back_inserter(all.problems));
        all.waived += save.report.waived;
    }
    return all;
}

Json checkJson(const Run& run, const RunHealth& health)
{
    Json json = checkJson(pooledReport(health));
    Json saves = Json::array();
    auto finding = json["findings"].begin();
    for (std::size_t i = 0; i < run.saves.size(); ++i) {
        const Save& save = run.saves[i];
        const SaveHealth& own = health.saves[i];
        Json place = {{"checkpoint", nameText(save.name)},
                      {run.hasSteps ? "step" : "save_number", save.step ? Json(*save.step) : Json()}};
        for (std::size_t count = own.report.findings.size(); count > 0; --count, ++finding)
            finding->update(place);
        place["non_finite"] = own.nonFinite;
        for (const TensorId id : own.worse)
            place["rises_in"].push_back(nameText(save.tensors->tensor(id).name));
        saves.push_back(std::move(place));
    }
    json["saves"] = saves;
    json["first_non_finite"] = health.firstWorse ? saves[*health.firstWorse] : Json();
    return json;
}

} // namespace tensorscope
