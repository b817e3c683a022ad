#pragma once

#include "model/view/view.h"

#include <QObject>
#include <QTimer>

namespace tensorscope {

/// Back and forward, over views.
class History : public QObject {
    Q_OBJECT

public:
    /// `isOpen` says whether the source of a view can still be gone to.
    explicit History(std::function<bool(const View&)> isOpen);

    /// Says what is on screen now. What one click sets off counts as one step.
    void note(const View& view);
    /// Takes back a step that has turned out to lead nowhere.
    void forget(const View& view);

    /// -1 for back, 1 for forward.
    bool canGo(int step) const { return find(step).has_value(); }
    void go(int step);

Q_SIGNALS:
    void changed();
    void viewRequested(const tensorscope::View& view);

private:
    void record();
    std::optional<std::size_t> find(int step) const;

    std::function<bool(const View&)> m_isOpen;
    std::vector<View> m_stops;
    std::size_t m_position = 0;
    std::optional<View> m_latest;
    QTimer m_timer;
};

} // namespace tensorscope
