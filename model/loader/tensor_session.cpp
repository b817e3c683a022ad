#include "model/loader/tensor_session.h"

#include "model/analysis/throttle.h"
#include "model/data/tensor_pass.h"

namespace tensorscope {

TensorSession::TensorSession(TensorSetPtr tensors, Activity& activity)
    : m_activity(activity), m_tensors(std::move(tensors)),
      m_statistics(std::make_shared<Statistics>(m_tensors->info().tensors.size()))
{
    connect(&m_job, &Job::stoppedByUser, this, &TensorSession::stateChanged);
    resume();
}

TensorSession::~TensorSession()
{
    discard(std::move(m_statistics));
    discard(std::move(m_tensors));
}

void TensorSession::resume()
{
    const auto take = [this](std::shared_ptr<const Statistics> statistics) {
        discard(std::exchange(m_statistics, std::move(statistics)));
        Q_EMIT statisticsChanged();
    };
    const auto work = [take, tensors = m_tensors, known = m_statistics](Job::Context& job) {
        Statistics all = *known;
        std::mutex mutex;
        Throttle throttle;
        std::vector<TensorId> unread = tensors->info().allTensors();
        std::erase_if(unread, [&all](TensorId id) { return all[id] != nullptr; });
        forEachTensor(*tensors, unread, job.progress, [&](std::size_t i) {
            auto own = std::make_shared<const TensorStatistics>(
                summariseTensor(*tensors, unread[i], {.commonest = 30}, job.progress));
            const std::scoped_lock lock(mutex);
            all[unread[i]] = std::move(own);
            throttle.runIfDue(
                [&] { job.post([take, soFar = std::make_shared<const Statistics>(all)] { take(soFar); }); });
        });
        const auto complete = std::make_shared<const Statistics>(std::move(all));
        job.post([take, complete] { take(complete); });
        return checkTensors(
            *tensors, [&complete](TensorId id) -> const TensorStatistics& { return *(*complete)[id]; }, job.progress);
    };
    m_job.start(work, [this](CheckReport report) {
        m_report = std::make_shared<const CheckReport>(std::move(report));
        Q_EMIT stateChanged();
    });
    Q_EMIT stateChanged();
}

} // namespace tensorscope
