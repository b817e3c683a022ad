#include "views/records/audio_view.h"

#include "views/common/theme.h"

#include <QAudioSink>
#include <QMediaDevices>
#include <QPainter>

namespace tensorscope {

AudioView::AudioView()
    : m_button(toolButton(tr("Play"), "play", this, [this] {
          if (m_sink)
              stop();
          else
              play();
      }))
{
    setAccessibleName(tr("Waveform"));
    m_button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    stack(this, {Stretch(), row({m_button, Stretched{m_note}}, 2)});
    connect(&m_tick, &QTimer::timeout, this, [this] {
        if (m_sink->state() == QAudio::ActiveState)
            update();
        else
            stop();
    });
}

AudioView::~AudioView() = default;

void AudioView::setAudio(std::shared_ptr<const Audio> audio)
{
    stop();
    m_audio = std::move(audio);
}

void AudioView::play()
{
    const QAudioDevice device = QMediaDevices::defaultAudioOutput();
    QAudioFormat format;
    format.setSampleRate(m_audio->sampleRate);
    format.setChannelCount(m_audio->channels);
    format.setSampleFormat(QAudioFormat::Float);
    if (device.isNull() || !device.isFormatSupported(format))
        return m_note->setText(device.isNull() ? tr("There is no sound device.")
                                               : tr("The sound device cannot play this format."));
    m_samples.setData(QByteArray::fromRawData(reinterpret_cast<const char*>(m_audio->samples.data()),
                                              std::ssize(m_audio->samples) * qsizetype{sizeof(float)}));
    m_samples.open(QBuffer::ReadOnly);
    m_sink = std::make_unique<QAudioSink>(device, format);
    m_sink->start(&m_samples);
    m_tick.start(60);
    m_button->setText(tr("Stop"));
    m_button->setIcon(themedIcon("stop"));
}

void AudioView::stop()
{
    m_tick.stop();
    m_sink.reset();
    m_samples.close();
    m_button->setText(tr("Play"));
    m_button->setIcon(themedIcon("play"));
    update();
}

void AudioView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_audio || m_audio->samples.empty())
        return;
    const std::span samples(m_audio->samples);
    const QRect area = rect().adjusted(6, 6, -6, -m_button->height() - 8);
    const auto heightOf = [&area](float sample) {
        return area.center().y() -
               qRound(std::clamp(std::isnan(sample) ? 0 : sample, -1.0F, 1.0F) * static_cast<float>(area.height()) / 2);
    };
    for (int x = 0; x < area.width(); ++x) {
        const std::size_t first = samples.size() * x / area.width();
        const std::size_t end = std::min(samples.size(), samples.size() * (x + 1) / area.width() + 1);
        const auto [low, high] = std::ranges::minmax(samples.subspan(first, end - first));
        painter.fillRect(area.left() + x, heightOf(high), 1, heightOf(low) - heightOf(high) + 1,
                         seriesColour(palette()));
    }
    if (m_sink)
        painter.fillRect(area.left() + qRound(static_cast<double>(m_sink->processedUSecs()) / 1e6 / m_audio->seconds() *
                                              area.width()),
                         area.top(), 1, area.height(), toneColour(palette(), Tone::Plain));
}

void AudioView::hideEvent(QHideEvent* /*event*/)
{
    stop();
}

} // namespace tensorscope
