#include "views/episodes/transport_bar.h"

#include "model/data/text.h"
#include "model/loader/qt_text.h"
#include "views/common/theme.h"

#include <QToolButton>

namespace tensorscope {

TransportBar::TransportBar(std::function<bool(int)> isReady)
    : m_isReady(std::move(isReady)), m_play(toolButton(tr("Play"), "play", this, [this] { setPlaying(!isPlaying()); }))
{
    m_play->setToolTip(tr("Play or pause (Space)"));
    m_slider->setAccessibleName(tr("Step"));
    m_slider->setFocusPolicy(Qt::NoFocus);
    m_position->setAccessibleName(tr("Position"));
    m_position->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_rate->setAccessibleName(tr("Steps a second"));
    m_rate->setRange(1, 240);
    m_rate->setValue(30);
    m_rate->setSuffix(tr(" a second"));
    m_timer.setTimerType(Qt::PreciseTimer);
    setLayout(row({toolButton(tr("Previous step"), "step-back", this, [this] { stepBy(-1); }), m_play,
                   toolButton(tr("Next step"), "step-forward", this, [this] { stepBy(1); }), Stretched{m_slider},
                   m_position, m_rate},
                  3));

    connect(&m_timer, &QTimer::timeout, this, &TransportBar::advance);
    connect(m_slider, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(m_slider, &QSlider::valueChanged, this, &TransportBar::showPosition);
    connect(m_slider, &QSlider::valueChanged, this, &TransportBar::stepChanged);
}

void TransportBar::setSteps(int count)
{
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, std::max(0, count - 1));
    m_slider->setValue(0);
    m_slider->setPageStep(std::max(1, count / 10));
    const QString last = qs(grouped(m_slider->maximum()));
    m_position->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Step %1 / %2").arg(last, last)) + 8);
    showPosition();
    setEnabled(count > 0);
}

void TransportBar::showPosition()
{
    m_position->setText(tr("Step %1 / %2").arg(qs(grouped(step())), qs(grouped(m_slider->maximum()))));
}

void TransportBar::stepBy(int steps)
{
    setPlaying(false);
    goTo(static_cast<int>(std::clamp<std::int64_t>(std::int64_t{step()} + steps, 0, m_slider->maximum())));
}

void TransportBar::setPlaying(bool plays)
{
    m_play->setIcon(themedIcon(plays ? "pause" : "play"));
    if (!plays)
        return m_timer.stop();
    if (step() == m_slider->maximum())
        goTo(0);
    m_nextFrame = QDeadlineTimer(1000 / m_rate->value(), Qt::PreciseTimer);
    m_timer.start(2);
}

void TransportBar::advance()
{
    if (step() == m_slider->maximum())
        return setPlaying(false);
    if (!m_nextFrame.hasExpired() || !m_isReady(step() + 1))
        return;
    // A frame that is a little late is made up for, and a long wait is not.
    m_nextFrame += std::chrono::nanoseconds(1'000'000'000 / m_rate->value());
    m_nextFrame = std::max(m_nextFrame, QDeadlineTimer::current(Qt::PreciseTimer));
    goTo(step() + 1);
}

} // namespace tensorscope
