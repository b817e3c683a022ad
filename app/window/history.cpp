#include "app/window/history.h"

namespace tensorscope {

History::History(std::function<void(Page*)> show) : m_show(std::move(show))
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &History::record);
}

void History::note(Page* page)
{
    m_moved = page;
    m_timer.start();
}

void History::record()
{
    constexpr std::size_t mostStops = 200;
    if (m_moved) {
        const Place place = m_moved->place();
        const auto isHere = [&](const Stop& stop) {
            return stop.page == m_moved && stop.place.view == place.view && stop.place.name == place.name &&
                   stop.place.filter == place.filter;
        };
        if (m_stops.empty() || !isHere(m_stops[m_position])) {
            m_stops.resize(m_stops.empty() ? 0 : m_position + 1);
            if (m_stops.size() == mostStops)
                m_stops.erase(m_stops.begin());
            m_stops.push_back({m_moved, place});
            m_position = m_stops.size() - 1;
        }
    }
    Q_EMIT changed();
}

std::optional<std::size_t> History::find(int step) const
{
    for (std::size_t position = m_position + step; position < m_stops.size(); position += step) {
        if (m_stops[position].page)
            return position;
    }
    return std::nullopt;
}

void History::go(int step)
{
    const std::optional<std::size_t> position = find(step);
    if (!position)
        return;
    m_position = *position;
    const Stop stop = m_stops[m_position];
    m_show(stop.page);
    stop.page->goTo(stop.place);
    m_timer.stop();
    Q_EMIT changed();
}

} // namespace tensorscope
