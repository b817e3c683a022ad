#include "model/loader/view_state.h"

namespace tensorscope {

ViewState::ViewState(View view) : m_view(std::move(view))
{
    m_view.dropMeaningless();
}

void ViewState::set(View view)
{
    view.dropMeaningless();
    const ViewParts parts = changedParts(m_view, view);
    if (parts.meets(fixedParts)) {
        Q_EMIT reopenRequested(view);
    } else if (view != m_view) {
        m_view = std::move(view);
        Q_EMIT changed(parts);
    }
}

void ViewState::edit(const std::function<void(View&)>& change)
{
    View view = m_view;
    change(view);
    if (view.hasRowsOfSteps != m_view.hasRowsOfSteps) // The numbers of rows now mean something else.
        view.place.record.reset();
    set(std::move(view));
}

void ViewState::watch(ViewParts parts, const QObject* receiver, std::function<void()> react) const
{
    connect(this, &ViewState::changed, receiver, [parts, react = std::move(react)](ViewParts changedOnes) {
        if (changedOnes.meets(parts))
            react();
    });
}

} // namespace tensorscope
