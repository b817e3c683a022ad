#include "views/records/value_viewer.h"

#include "views/common/theme.h"
#include "views/plots/heatmap_plot.h"

#include <QFontDatabase>

namespace tensorscope {

ValueViewer::ValueViewer(TensorCursor& cursor) : m_plot(new HeatmapPlot(cursor)), m_job(cursor.activity())
{
    m_caption->setAccessibleName(tr("Value caption"));
    m_picture->setAccessibleName(tr("Picture"));
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_picture->setBackgroundRole(QPalette::Base);
    m_picture->setAutoFillBackground(true);
    m_text->setAccessibleName(tr("Value"));
    m_text->setReadOnly(true);
    m_text->setFrameShape(QFrame::NoFrame);
    m_plot->setAccessibleName(tr("Value plot"));
    for (QWidget* page : std::initializer_list<QWidget*>{m_text, m_picture, m_audio, m_plot})
        m_pages->addWidget(page);
    stack(this, {row({m_caption}), Stretched{m_pages}});

    m_picture->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_picture, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
        QMenu* menu = popupMenu(this);
        addCopyPicture(menu, m_display.picture);
        menu->popup(m_picture->mapToGlobal(position));
    });
}

void ValueViewer::showValue(DisplayRequest request)
{
    m_request = std::move(request);
    load();
}

void ValueViewer::clear(const QString& reason)
{
    m_job.cancel();
    m_request.reset();
    present({.text = reason});
}

void ValueViewer::resizeEvent(QResizeEvent* /*event*/)
{
    if (!m_display.picture.isNull() || m_job.isRunning())
        load();
}

void ValueViewer::load()
{
    if (!m_request)
        return;
    m_request->pixelRatio = devicePixelRatio();
    m_request->room = (m_pages->size() - QSize(12, 12)).expandedTo({32, 32}) * devicePixelRatio();
    m_job.start([request = *m_request](Job::Context&) { return displayValue(request); },
                [this](ValueDisplay display) { present(std::move(display)); });
}

void ValueViewer::present(ValueDisplay display)
{
    m_display = std::move(display);
    m_display.picture.setDevicePixelRatio(devicePixelRatio());
    m_caption->setText(m_display.isFaulty ? "⚠ " + m_display.caption : m_display.caption);
    m_picture->setPixmap(QPixmap::fromImage(m_display.picture));
    m_audio->setAudio(m_display.audio);
    m_text->setFont(m_display.isCode ? QFontDatabase::systemFont(QFontDatabase::FixedFont) : font());
    m_text->setLineWrapMode(m_display.isCode ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    m_text->setPlainText(m_display.text);
    m_pages->setCurrentIndex(!m_display.picture.isNull() ? 1 : m_display.audio ? 2 : m_display.isPlotted ? 3 : 0);
}

} // namespace tensorscope
