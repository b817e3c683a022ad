#include "model/analysis/checks/tensor_checks.h"

#include "model/analysis/checks/filter_text.h"
#include "model/analysis/tensors/tensor_search.h"
#include "model/data/tensor_pass.h"
#include "model/data/text.h"

#include "model/analysis/checks/matrix_checks.h"
#include <cmath>

namespace tensorscope {
namespace {

Finding aboutTensor(const TensorInfo& tensor, Finding finding)
{
    finding.tensor = tensor.name;
    finding.tensorLabel = tensor.label();
    finding.where = "name == " + filterString(tensor.name);
    if (finding.lines) {
        finding.firstIndex.emplace(tensor.shape.size());
        (*finding.firstIndex)[finding.lines->axis] = finding.lines->indices.front();
    }
    return finding;
}

void checkTensor(const TensorSet& tensors, TensorId id, const NumberFigures& numbers, Progress& progress,
                 std::vector<Finding>& findings)
{
    constexpr double extreme = 1e6;
    const TensorInfo& tensor = tensors.tensor(id);
    if (tensor.role == Role::Copy || isAdditiveMask(tensor, numbers))
        return;
    const auto add = [&](std::string kind, std::uint64_t count, std::string message) -> Finding& {
        return findings.emplace_back(
            aboutTensor(tensor, {.id = std::move(kind), .count = count, .message = std::move(message)}));
    };
    const auto addNonFinite = [&](std::string kind, std::uint64_t count, Sought::Kind sought, std::string_view what) {
        if (count == 0)
            return;
        const Shape first = unravel(findItem(tensors, id, {sought}, 0, progress).value_or(0), tensor.shape);
        Finding& finding =
            add(std::move(kind), count,
                fmt::format("{} of {} {} {}, the first at {}.", grouped(count), counted(tensor.items(), "value"),
                            count == 1 ? "is" : "are", what, shapeText(first)));
        finding.severity = Finding::Severity::Error;
        finding.firstIndex.emplace(first.begin(), first.end());
    };
    addNonFinite("nan", numbers.nan, Sought::Kind::Nan, "NaN");
    if (!startsAsInfinity(tensor))
        addNonFinite("inf", numbers.infinite, Sought::Kind::Infinity, "infinite");

    // Optimizer state starts out constant and may grow large, and biases and scales start out constant too.
    if (tensor.role != Role::Weight || numbers.finite == 0)
        return;
    if (isWeightMatrix(tensor) && numbers.finite == tensor.items() && numbers.min == numbers.max &&
        kindOf(tensor.dtype) != Kind::Complex)
        add(numbers.max == 0 ? "all-zero" : "constant", tensor.items(),
            fmt::format("Every value of this matrix is {}.", rounded(numbers.max)));
    const Number largest = std::max(numbers.min.abs(), numbers.max.abs());
    if (!isInteger(tensor.dtype) && !tensor.shape.empty() && largest >= extreme)
        add("extreme", 1,
            fmt::format("Its values reach a magnitude of {}, far beyond that of usual weights.", rounded(largest)));
}

} // namespace

CheckReport checkTensorFigures(const TensorSet& tensors, const StatisticsOf& statisticsOf, Progress& progress)
{
    CheckReport report{.problems = problemsOfSet(tensors, progress)};
    for (const TensorId id : tensors.info().allTensors()) {
        if (const std::optional<Problem>& problem = statisticsOf(id).problem)
            report.problems.push_back(*problem);
        else if (const std::optional<NumberFigures>& numbers = statisticsOf(id).summary.numbers)
            checkTensor(tensors, id, *numbers, progress, report.findings);
    }
    dropRepeats(report.problems);
    suspectMixedSaves(tensors.info(), tensors.info().tensors.size(), report.problems);
    sortFindings(report.findings);
    return report;
}

void addMatrixFindings(const TensorSet& tensors, const StatisticsOf& statisticsOf, CheckReport& report,
                       Progress& progress)
{
    std::vector<TensorId> ids = tensors.info().allTensors();
    std::erase_if(ids, [&](TensorId id) {
        const std::optional<NumberFigures>& numbers = statisticsOf(id).summary.numbers;
        return !numbers || numbers->nan + numbers->infinite > 0 || numbers->min == numbers->max ||
               isAdditiveMask(tensors.tensor(id), *numbers) || !isWorthMatrixChecks(tensors.info(), id);
    });
    std::vector<std::vector<Finding>> found(ids.size());
    forEachTensor(tensors, ids, progress, [&](std::size_t i) { found[i] = checkMatrix(tensors, ids[i], progress); });
    for (std::size_t i = 0; i < ids.size(); ++i) {
        for (Finding& finding : found[i])
            report.findings.push_back(aboutTensor(tensors.tensor(ids[i]), std::move(finding)));
    }
}

CheckReport checkTensors(const TensorSet& tensors, const std::vector<TensorStatistics>& statistics, Progress& progress)
{
    const auto statisticsOf = [&statistics](TensorId id) -> const TensorStatistics& { return statistics[id]; };
    CheckReport report = checkTensorFigures(tensors, statisticsOf, progress);
    addMatrixFindings(tensors, statisticsOf, report, progress);
    return report;
}

} // namespace tensorscope
