#include "model/loader/session.h"

#include "model/query/view_fit.h"
#include <QScopedValueRollback>

namespace tensorscope {
namespace {

constexpr ViewParts refusableParts = selectingParts.without(ViewState::fixedParts);

} // namespace

Session::Session(Source source, DataSet data, View view, Activity& activity)
    : m_activity(activity), m_source(std::move(source)), m_data(std::move(data)), m_state(std::move(view))
{
    m_state.watch(refusableParts, this, [this] { m_fitJob.cancel(); });
    m_state.watch({ViewPart::Waivers}, this, [this] { Q_EMIT troublesChanged(); });
}

void Session::select(const std::string& name)
{
    edit([&name](View& view) {
        if (view.place.selected != name)
            view.place.measure.clear();
        view.place.selected = name;
    });
}

void Session::tellDropped(const std::string& description)
{
    QMetaObject::invokeMethod(
        this, [this, description] { Q_EMIT misfitsDropped({description}); }, Qt::QueuedConnection);
}

bool Session::isPaused() const
{
    return std::ranges::any_of(m_results, &Result::isStopped);
}

void Session::resume()
{
    for (Result* result : m_results)
        result->resume();
    Q_EMIT troublesChanged();
    Q_EMIT progressed();
}

void Session::add(Result& result, Failure failure)
{
    m_results.push_back(&result);
    connect(&result, &Result::stopped, this, &Session::troublesChanged);
    connect(&result, &Result::stopped, this, &Session::progressed);
    if (failure == Failure::OfTheView)
        connect(&result, &Result::failed, this, &Session::takeBack);
    else
        connect(&result, &Result::failed, &m_activity, &Activity::failed);
}

void Session::takeBack(const QString& reason)
{
    if (m_accepted && changedParts(*m_accepted, view()).meets(refusableParts)) {
        Q_EMIT refused(View(view()), reason);
        return edit([this](View& view) { copyParts(*m_accepted, refusableParts, view); });
    }
    const auto take = [this, reason](const std::pair<FittedView, bool>& outcome) {
        const FittedView& fitted = outcome.first;
        if (fitted.dropped.empty()) {
            Q_EMIT m_activity.failed(reason);
            return;
        }
        const QScopedValueRollback dropping(m_isDroppingForNow, outcome.second);
        edit([&fitted](View& view) { copyParts(fitted.view, refusableParts, view); });
        Q_EMIT misfitsDropped(fitted.dropped);
    };
    const auto work = [data = m_data, view = view()](Job::Context& job) {
        return std::pair(fitView(data, view, job.progress), needsFileOutOfReach(view, job.progress));
    };
    m_fitJob.start(work, take);
}

} // namespace tensorscope
