#include "views/welcome_pane.h"

#include "views/common/theme.h"

#include <QPainter>
#include <QPushButton>

namespace tensorscope {

WelcomePane::WelcomePane()
{
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/tensorscope.svg").pixmap(QSize(72, 72), devicePixelRatio()));
    auto* title = new Label(tr("Drop a file or a folder here"));
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.7);
    title->setFont(large);
    const auto button = [this](const QString& text, void (WelcomePane::*signal)()) {
        auto* push = new QPushButton(text);
        connect(push, &QPushButton::clicked, this, signal);
        return push;
    };
    const auto centred = [](QWidget* widget) { return row({Stretch(), widget, Stretch()}); };
    stack(m_recent, {});
    stack(this, {Stretch(), centred(logo), centred(title),
                 centred(new Label(
                     tr("Data: TFRecord, ArrayRecord, TensorFlow Datasets, snapshots, event files, NumPy, HDF5, Zarr"),
                     Tone::Muted)),
                 centred(new Label(
                     tr("Models: checkpoints, SavedModel, Keras, PyTorch, safetensors, GGUF, Orbax, TFLite, ONNX"),
                     Tone::Muted)),
                 row({Stretch(), button(tr("Open Files…"), &WelcomePane::filesRequested),
                      button(tr("Open Folder…"), &WelcomePane::folderRequested),
                      button(tr("Try the Samples"), &WelcomePane::samplesRequested), Stretch()},
                     14),
                 centred(m_recent), Stretch()});
}

void WelcomePane::setRecent(const std::vector<std::vector<Path>>& recent)
{
    for (QWidget* old : m_recent->findChildren<QWidget*>()) {
        old->hide();
        old->deleteLater();
    }
    if (!recent.empty())
        m_recent->layout()->addWidget(new Label(tr("Recent"), Tone::Muted));
    for (const std::vector<Path>& paths : std::span(recent).first(std::min<std::size_t>(recent.size(), 6))) {
        const QString name = fontMetrics().elidedText(shownPaths(paths), Qt::ElideMiddle, 480);
        QToolButton* button =
            toolButton(menuText(name), "folder", this, [this, paths] { Q_EMIT pathsRequested(paths); });
        button->setToolTip({});
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_recent->layout()->addWidget(button);
    }
}

void WelcomePane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(withAlpha(toneColour(palette(), Tone::Muted), 110), 1.5, Qt::DashLine));
    painter.drawRoundedRect(rect().adjusted(24, 24, -24, -24), 12, 12);
}

} // namespace tensorscope
