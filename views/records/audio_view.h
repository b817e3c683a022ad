#pragma once

#include "model/items/audio.h"
#include "views/common/controls.h"

#include <QBuffer>
#include <QTimer>

class QAudioSink;

namespace tensorscope {

/// A waveform, and playback where there is a device.
class AudioView : public QWidget {
    Q_OBJECT

public:
    AudioView();
    ~AudioView() override;

    void setAudio(std::shared_ptr<const Audio> audio);

protected:
    void paintEvent(QPaintEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void play();
    void stop();

    std::shared_ptr<const Audio> m_audio;
    QToolButton* m_button;
    Label* m_note = new Label({}, Tone::Warning);
    QBuffer m_samples;
    std::unique_ptr<QAudioSink> m_sink;
    QTimer m_tick;
};

} // namespace tensorscope
