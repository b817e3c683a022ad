#pragma once

#include "model/items/value_display.h"
#include "model/loader/tensors/tensor_cursor.h"
#include "views/records/audio_view.h"

#include <QPlainTextEdit>
#include <QStackedWidget>

namespace tensorscope {

/// One value as what it is: a picture with its boxes, sound, text, a plot or bytes.
class ValueViewer : public QWidget {
    Q_OBJECT

public:
    /// Numbers are plotted from `cursor`, which the owner points at the same value.
    explicit ValueViewer(TensorCursor& cursor);

    void showValue(DisplayRequest request);
    void clear(const QString& reason);
    const ValueDisplay& display() const { return m_display; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void load();
    void present(ValueDisplay display);

    std::optional<DisplayRequest> m_request;
    ValueDisplay m_display;
    QLabel* m_caption = paragraph();
    QStackedWidget* m_pages = new QStackedWidget;
    QLabel* m_picture = new QLabel;
    AudioView* m_audio = new AudioView;
    QPlainTextEdit* m_text = new QPlainTextEdit;
    QWidget* m_plot;
    Job m_job;
};

} // namespace tensorscope
