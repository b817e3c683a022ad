#include "app/window/history.h"

#include "model/view/view_fields.h"

namespace tensorscope {
namespace {

/// Moving from record to record, or pinning a column, is too small a step to go back by.
bool isSameStop(const View& a, const View& b)
{
    return !changedParts(a, b).meets(optionParts.with({ViewPart::Comparison}).without({ViewPart::Marks})) &&
           a.place.tab == b.place.tab && a.place.selected == b.place.selected;
}

} // namespace

History::History(std::function<bool(const View&)> isOpen) : m_isOpen(std::move(isOpen))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &History::record);
}

void History::note(const View& view)
{
    m_latest = view;
    m_timer.start();
}

void History::forget(const View& view)
{
    record();
    if (m_position == 0 || !isSameStop(m_stops[m_position], view))
        return;
    m_stops.erase(m_stops.begin() + static_cast<int>(m_position));
    --m_position;
}

void History::record()
{
    constexpr std::size_t mostStops = 200;
    if (!m_latest)
        return;
    if (m_stops.empty() || !isSameStop(m_stops[m_position], *m_latest)) {
        m_stops.resize(m_stops.empty() ? 1 : m_position + 2);
        if (m_stops.size() > mostStops)
            m_stops.erase(m_stops.begin());
        m_position = m_stops.size() - 1;
    }
    m_stops[m_position] = *m_latest;
    m_latest.reset();
    Q_EMIT changed();
}

std::optional<std::size_t> History::find(int step) const
{
    for (std::size_t position = m_position + step; position < m_stops.size(); position += step) {
        if (m_isOpen(m_stops[position]))
            return position;
    }
    return std::nullopt;
}

void History::go(int step)
{
    record();
    const std::optional<std::size_t> position = find(step);
    if (!position)
        return;
    m_position = *position;
    Q_EMIT viewRequested(View(m_stops[m_position]));
    m_latest.reset(); // Whatever was on screen on the way.
    Q_EMIT changed();
}

} // namespace tensorscope
