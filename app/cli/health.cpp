#include "app/cli/commands.h"
#include "app/cli/text_table.h"
#include "model/analysis/matrices/spectrum.h"
#include "model/analysis/reports/model_report.h"
#include "model/data/text.h"
#include "model/query/tensor_selection.h"

namespace tensorscope::cli {
namespace {

std::string spanText(const std::vector<double>& values)
{
    const auto [least, greatest] = std::ranges::minmax(values);
    return fmt::format("{} to {}", rounded(least), rounded(greatest));
}

std::string errorShareText(double share)
{
    return fmt::format("{:.2f}%", 100 * share);
}

} // namespace

ExitStatus runHealth(Invocation& invocation)
{
    const Arguments& arguments = invocation.arguments;
    Progress& progress = invocation.progress;
    const TensorSetPtr tensors = selectTensors(invocation.openTensors(), invocation.view(), progress);
    const TensorSetInfo& info = tensors->info();
    std::vector<Problem> problems = problemsOfSet(*tensors, progress);
    Json listed = Json::array();
    TextTable table({"tensor", "as matrix", "row norms", "column norms", ">int8", ">per row", ">per column",
                     arguments.spectrum ? "singular values" : ""});
    for (const TensorId id : info.allTensors()) {
        const TensorInfo& tensor = info.tensors[id];
        const bool isAskedFor = info.tensors.size() == 1;
        if (!isAskedFor && (tensor.role != Role::Weight || !matrixFormOf(info, id)))
            continue;
        const MatrixForm form = requireMatrixForm(info, id);
        if (const std::optional<Problem> problem = tensors->verify(id, progress)) {
            problems.push_back(*problem);
            continue;
        }
        progress.begin(2 * tensor.bytes);
        const MatrixProfile profile = profileMatrix(*tensors, id, form, progress);
        if (!profile.isFinite()) {
            problems.push_back({.file = info.path,
                                .tensor = tensor.name,
                                .message = "it is left out, for NaN, infinity or values whose squares overflow"});
            continue;
        }
        const Int8Errors errors = int8Errors(*tensors, id, profile, progress);
        std::vector<double> spectrum;
        if (arguments.spectrum && (isAskedFor || form.shorterSide() <= maxSpectrumSide))
            spectrum = singularValues(*tensors, id, form, progress);
        else if (arguments.spectrum)
            invocation.terminal.tell(fmt::format("warning: {} is past the limit for singular values.", tensor.label()));
        if (arguments.json)
            listed.push_back(matrixJson(tensor, profile, errors, spectrum));
        table.add({tensor.label(), shapeText({form.size.rows, form.size.columns}), spanText(profile.lines.rows.norms),
                   spanText(profile.lines.columns.norms), errorShareText(errors.perTensor),
                   errorShareText(errors.perLine.rows), errorShareText(errors.perLine.columns),
                   spectrum.empty() ? "" : spanText(spectrum)});
    }
    if (arguments.json)
        invocation.terminal.print({{"tensors", std::move(listed)}});
    else
        table.print(invocation.terminal);
    return invocation.report(problems);
}

} // namespace tensorscope::cli
