#pragma once

#include "app/window/page.h"

#include <QTimer>

namespace tensorscope {

/// Back and forward, over pages and the places within them.
class History : public QObject {
    Q_OBJECT

public:
    /// `show` makes a page the current one.
    explicit History(std::function<void(Page*)> show);

    /// Says that the user has moved. What one click sets off counts as one step.
    void note(Page* page);
    bool canGo(int step) const { return find(step).has_value(); }
    /// -1 for back, 1 for forward.
    void go(int step);

Q_SIGNALS:
    void changed();

private:
    struct Stop {
        QPointer<Page> page;
        Place place;
    };

    void record();
    std::optional<std::size_t> find(int step) const;

    std::function<void(Page*)> m_show;
    std::vector<Stop> m_stops;
    std::size_t m_position = 0;
    QPointer<Page> m_moved;
    QTimer m_timer;
};

} // namespace tensorscope
