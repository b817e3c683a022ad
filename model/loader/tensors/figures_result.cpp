#include "model/loader/tensors/figures_result.h"

#include "model/analysis/throttle.h"
#include "model/data/tensor_pass.h"
#include "model/loader/distribution.h"

namespace tensorscope {
namespace {

using SharedStatistics = std::shared_ptr<const FiguresResult::Statistics>;

SharedStatistics completed(const TensorSet& tensors, FiguresResult::Statistics all, Progress& progress,
                           const std::function<void(SharedStatistics)>& report)
{
    std::mutex mutex;
    Throttle throttle;
    std::vector<TensorId> unread = tensors.info().allTensors();
    std::erase_if(unread, [&all](TensorId id) { return all[id] != nullptr; });
    forEachTensor(tensors, unread, progress, [&](std::size_t i) {
        auto own = std::make_shared<const TensorStatistics>(
            summariseTensor(tensors, unread[i], {.commonest = plottedCategories}, progress));
        const std::scoped_lock lock(mutex);
        all[unread[i]] = std::move(own);
        throttle.runIfDue([&] { report(std::make_shared<const FiguresResult::Statistics>(all)); });
    });
    return std::make_shared<const FiguresResult::Statistics>(std::move(all));
}

StatisticsOf lookupIn(SharedStatistics all)
{
    return [all = std::move(all)](TensorId id) -> const TensorStatistics& { return *(*all)[id]; };
}

} // namespace

FiguresResult::FiguresResult(TensorSetPtr tensors, Activity& activity)
    : Result(activity, tr("Summarising")), m_tensors(std::move(tensors)),
      m_statistics(std::make_shared<Statistics>(m_tensors->info().tensors.size()))
{
    FiguresResult::refresh();
}

FiguresResult::~FiguresResult()
{
    discard(std::move(m_statistics));
}

void FiguresResult::refresh()
{
    const auto work = [tensors = m_tensors, known = m_statistics](Job::Context& job, const auto& report) {
        const SharedStatistics all = completed(*tensors, *known, job.progress, report);
        report(all);
        return checkTensorFigures(*tensors, lookupIn(all), job.progress);
    };
    const auto takeStatistics = [this](SharedStatistics statistics) {
        discard(std::exchange(m_statistics, std::move(statistics)));
        Q_EMIT changed();
    };
    const auto takeReport = [this](CheckReport report) {
        checkMatrices(report);
        take(std::move(report));
    };
    freshJob().start(work, takeReport, takeStatistics);
}

/// A NaN should not have to wait for this second reading.
void FiguresResult::checkMatrices(const CheckReport& soFar)
{
    const auto work = [tensors = m_tensors, all = m_statistics, soFar](Job::Context& job) {
        CheckReport report = soFar;
        addMatrixFindings(*tensors, lookupIn(all), report, job.progress);
        return report;
    };
    freshJob().start(work, [this](CheckReport report) {
        m_isChecked = true;
        take(std::move(report));
    });
}

void FiguresResult::take(CheckReport report)
{
    m_report = std::make_shared<const CheckReport>(std::move(report));
    Q_EMIT checked();
}

ModelFigures weightFiguresOf(const FiguresResult::Statistics& statistics)
{
    ModelFigures figures;
    for (const auto& own : statistics)
        figures.push_back(own ? WeightFigures::of(*own) : std::nullopt);
    return figures;
}

} // namespace tensorscope
