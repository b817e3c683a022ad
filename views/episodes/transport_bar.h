#pragma once

#include "views/common/controls.h"

#include <QDeadlineTimer>
#include <QSlider>
#include <QSpinBox>
#include <QTimer>

namespace tensorscope {

/// Play, step keys and a slider. It owns the step that a player is at.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    /// Playing waits for a step until `isReady` says so, and skips none.
    explicit TransportBar(std::function<bool(int step)> isReady);

    /// It goes to the first, and goes on playing if it was.
    void setSteps(int count);
    void setFrameRate(double perSecond) { m_rate->setValue(qRound(perSecond)); }
    int step() const { return m_slider->value(); }
    void goTo(int step) { m_slider->setValue(step); }
    /// It stops playing.
    void stepBy(int steps);
    void setPlaying(bool plays);
    bool isPlaying() const { return m_timer.isActive(); }

Q_SIGNALS:
    void stepChanged(int step);

private:
    void advance();
    void showPosition();

    std::function<bool(int)> m_isReady;
    QToolButton* m_play;
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    Label* m_position = new Label;
    QSpinBox* m_rate = new QSpinBox;
    QTimer m_timer;
    QDeadlineTimer m_nextFrame;
};

} // namespace tensorscope
